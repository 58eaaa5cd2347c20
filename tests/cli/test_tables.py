from decimal import Decimal

import pytest
from rich.console import Console

from webominer.cli.tables import table

ROW = {"name": "Blue enamel kettle with a whistle", "price": Decimal("1299.50"), "rival": "Computer Barn", "gap": 31}


@pytest.mark.parametrize(("is_terminal", "complete"), [(True, False), (False, True)])
def test_a_narrow_screen_loses_whole_columns_and_a_pipe_none(is_terminal, complete):
    console = Console(width=32, force_terminal=is_terminal, color_system=None)
    with console.capture() as captured:
        console.print(table(list(ROW), [ROW]), crop=False)

    assert "Blue enamel" in captured.get()
    assert "1299.50" in captured.get()
    assert ("Computer Barn" in captured.get()) is complete
    assert ("No room for rival, gap" in captured.get()) is not complete
