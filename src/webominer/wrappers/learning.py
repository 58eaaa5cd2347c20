"""Learning a wrapper from pages of one template."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from webominer.document import NONE, Document, Tree, facts
from webominer.mining.findings import Findings, find_products
from webominer.mining.products import Context
from webominer.mining.records.choice import has_support
from webominer.model import UsageError
from webominer.wrappers.by_example import is_on_page, learn_by_example, not_on_page
from webominer.wrappers.candidates import Candidate, candidates, main_list
from webominer.wrappers.coverage import with_coverage
from webominer.wrappers.details import learn_template, read_detail
from webominer.wrappers.editing import checked_name
from webominer.wrappers.examples import Example, choose_columns, name_columns, normal
from webominer.wrappers.induction import extend, induce
from webominer.wrappers.reading import read_list
from webominer.wrappers.verification import verify
from webominer.wrappers.wrapper import Wrapper, WrapperError

_LONG_LIST = 8  # records; a longer list on every page takes twice the evidence to be mere recommendations
_LABELLED_FIELDS = 2  # that vary outside any list, for several pages to be detail pages whatever lists they have


def learn(
    documents: Sequence[Document], examples: Sequence[Mapping[str, object]] = (), detail: bool = False
) -> Wrapper:
    """Learn a wrapper from list pages, or from detail pages, which `detail` insists on."""
    if not documents:
        raise UsageError("There is nothing to learn from; give at least one page.")
    if examples:
        return _from_examples(documents, _checked(documents, examples), detail)
    contexts = [] if detail else list(map(Context.of, documents))
    findings = list(map(find_products, contexts))
    if findings and all(found.source in ("embedded", "listing") and not found.cards for found in findings):
        return _mining_afresh(documents[0])
    lists = list(map(_main_list, documents, findings))
    if len(documents) > 1 and (detail or _are_details(documents, lists)):
        wrapper = learn_template(documents)
        if wrapper.columns:
            return wrapper
        if not any(lists):
            raise WrapperError("Nothing varies between these pages; give pages of one template about different things.")
    found = {at: one for at, one in enumerate(lists) if one}
    if not found:
        cure = "give several detail pages of one template, or an example of what is wanted"
        raise WrapperError(f"There is no {'second page to compare with' if detail else 'list on the page'}; {cure}.")
    fullest = max(found, key=lambda at: len(found[at].spans))  # it shows the most of what repeats and what is optional
    if listed := learn_list(contexts[fullest], findings[fullest], found[fullest]):
        return _refined(listed, documents, fullest)
    if findings[fullest].source == "listing":
        return _mining_afresh(documents[fullest])
    raise WrapperError("The page's list is too irregular for a wrapper; give an example, or use extract alone.")


def learn_list(context: Context, findings: Findings, found: Candidate) -> Wrapper | None:
    """A wrapper that verifies on its own page: of the whole list, else of its usual records."""
    document = context.document
    for part in found.usual_parts(document.tree):
        wrapper = induce(part.table(document), part.kind)
        reading = read_list(wrapper, document)
        if not verify(wrapper, reading) and 2 * len(reading.spans) >= len(part.spans):
            if findings.source == "listing":
                return with_coverage(wrapper, context, findings)
            if part is not found and (left_out := len(found.spans) - len(reading.spans)) > 0:
                told = f"The list is irregular: {left_out} of its {len(found.spans)} records do not fit the wrapper."
                wrapper = replace(wrapper, warnings=(told,))
            return wrapper if findings.priced else with_coverage(wrapper, context, findings)
    return None


def _mining_afresh(document: Document) -> Wrapper:
    warning = "These products are not a run of like blocks in the page's markup, so the wrapper will mine them afresh."
    return Wrapper("embedded", url=document.url, warnings=(warning,))


def _main_list(document: Document, findings: Findings) -> Candidate | None:
    found = next(candidates(document, findings), None)
    return replace(found, is_tabular=False) if found and findings.source == "detail" else found


def _are_details(documents: Sequence[Document], lists: Sequence[Candidate | None]) -> bool:
    """Whether these are detail pages: they have no list to speak of, or labelled facts that vary beside it."""
    carried = [
        (document, found)
        for document, found in zip(documents, lists, strict=True)
        if found and found.is_tabular
        if found.kind == "products" or len(found.spans) > _LONG_LIST or has_support(document, found.spans)
    ]
    if 2 * len(carried) <= len(documents) or _is_fact_sheet(carried):
        return True
    constant = set.intersection(*(set(document.tree.value) for document in documents))
    is_long = len(carried) == len(documents) and all(len(found.spans) > _LONG_LIST for _, found in carried)
    if is_long and all(_holds_most_news(document.tree, found, constant) for document, found in carried):
        return False
    return _facts_beside(documents, *carried[0]) > _LABELLED_FIELDS * (2 if is_long else 1)


def _holds_most_news(tree: Tree, found: Candidate, constant: set[str]) -> bool:
    def news(start: int, stop: int) -> int:
        return sum(len(text) for node in tree.visible_texts(start, stop) if (text := tree.value[node]) not in constant)

    return 2 * sum(news(*span) for span in found.spans) >= news(0, len(tree))


def _facts_beside(documents: Sequence[Document], document: Document, found: Candidate) -> int:
    """How many labelled values vary outside a page's list. Filters have labels too, but of counts and in sidebars."""
    template, tree = learn_template(documents), document.tree
    fields = read_detail(template, document).fields
    usual = [column for column in template.columns if column.heading and column.profile.filled == 1]
    labelled = (item for column in usual if not column.is_list for item in fields[column.key].values())
    return sum(
        not found.spans[0][0] <= item.node < found.spans[-1][1]
        and not tree.facts[item.node] & facts.ASIDE
        and not item.text.startswith("(")
        and (item.type != "integer" or found.kind != "products")
        for item in labelled
    )


def _is_fact_sheet(lists: Sequence[tuple[Document, Candidate]]) -> bool:
    """Whether the rows are one thing's facts: they begin with the same words on every page, but go on differently."""
    rows = [[document.tree.visible_texts(*span) for span in found.spans] for document, found in lists]
    trees = [document.tree for document, _ in lists]
    firsts = [{tree.value[texts[0]] for texts in page if texts} for tree, page in zip(trees, rows, strict=True)]
    wholes = [{tree.join(texts) for texts in page} for tree, page in zip(trees, rows, strict=True)]
    shared = set.intersection(*firsts)
    is_short = all(len(texts) <= 4 for texts in rows[0]) and not any(text[0].isdigit() for text in shared)
    is_linked = all(trees[0].anchor[texts[0]] != NONE for texts in rows[0] if texts)
    return (
        is_short and not is_linked and 2 * len(shared) > len(rows[0]) and len(set.intersection(*wholes)) < len(shared)
    )


def _refined(wrapper: Wrapper, documents: Sequence[Document], first: int) -> Wrapper:
    for at, document in enumerate(documents):
        if at == first:
            continue
        reading = read_list(wrapper, document)
        if misfit := verify(wrapper, reading):
            warning = f"Page {at + 1} was left out, as it is not of page {first + 1}'s template: {misfit.reason}."
            wrapper = replace(wrapper, warnings=(*wrapper.warnings, warning))
        else:
            wrapper = extend(wrapper, reading)
    return wrapper


def _checked(documents: Sequence[Document], examples: Sequence[Mapping[str, object]]) -> list[Example]:
    checked: list[Example] = []
    for example in [examples] if isinstance(examples, Mapping) else examples:
        if not isinstance(example, Mapping) or not example:
            raise UsageError(
                'An example is the values of one record by name, such as {"name": "Desk", "price": "$90"}.'
            )
        checked.append({checked_name(name): " ".join(str(value).split()) for name, value in example.items()})
        for name, value in checked[-1].items():
            if not value:
                raise UsageError(f"The example's {name} is empty; give the value as the page shows it.")
            if not any(is_on_page(document, value) for document in documents):
                raise not_on_page(documents, name, value)
    return checked


def _from_examples(documents: Sequence[Document], examples: Sequence[Example], detail: bool) -> Wrapper:
    shown = [[one for one in examples if all(is_on_page(page, value) for value in one.values())] for page in documents]
    first = max(range(len(documents)), key=lambda at: len(shown[at]))
    if shown[first]:
        if not detail and len(documents) > 1:
            detail = _are_details(documents, [_main_list(page, find_products(Context.of(page))) for page in documents])
        wrapper = None if detail else learn_by_example(documents[first], shown[first])
        if wrapper:
            return _refined(wrapper, documents, first)
        is_list = not detail and _holds_all(documents[first], shown[first][0])
        if len(shown[first]) == 1 and not is_list and (wrapper := _template_by_example(documents, first, shown[first])):
            return wrapper
    raise WrapperError(
        "The examples' values are on the page, but no list has each example in one record and each name in one column; "
        "give the values of one record together."
    )


def _holds_all(document: Document, example: Example) -> bool:
    """Whether the page's main list has the values, though not in one record."""
    found = main_list(document, find_products(Context.of(document)))
    text = normal(document.tree.text(found.spans[0][0], found.spans[-1][1])) if found else ""
    return all(normal(value) in text for value in example.values())


def _template_by_example(documents: Sequence[Document], first: int, examples: Sequence[Example]) -> Wrapper | None:
    """What varies between the pages, if the examples are among it; else just the examples' fields."""
    for keep_constants in (False, True):
        wrapper = learn_template(documents, keep_constants)
        reading = read_detail(wrapper, documents[first])
        if choice := choose_columns(wrapper, reading, examples):
            wrapper = name_columns(wrapper, reading, choice, examples)
            return _only_named(wrapper) if keep_constants else wrapper
    return None


def _only_named(wrapper: Wrapper) -> Wrapper:
    named = [column for column in wrapper.columns if column.named]
    states = sorted({column.states[0] for column in named})
    return replace(
        wrapper,
        automaton=tuple(wrapper.automaton[at] for at in states),
        columns=tuple(replace(column, states=(states.index(column.states[0]),)) for column in named),
        warnings=(*wrapper.warnings, "The example is in no list, so the wrapper reads one record from a page."),
    )
