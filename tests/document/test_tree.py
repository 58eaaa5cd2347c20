from webominer.document import parse


def test_scripts_comments_and_hidden_copies_are_not_text():
    tree = parse("<p>Ac<b>me</b> <!-- c --><script>x</script><i hidden>copy</i>kettle</p><p>Red</p>").tree
    assert tree.text(0) == "Acme kettle Red"
