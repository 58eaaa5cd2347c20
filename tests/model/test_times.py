from datetime import UTC, datetime, timedelta

import pytest

from webominer.model import UsageError
from webominer.model.times import now, parse_time


@pytest.mark.parametrize("text", ["2025-03-31T09:00", "2025/03/31 09:00 UTC", "2025-03-31T11:00+02:00", "20250331t09z"])
def test_moments_are_in_utc(text):
    assert parse_time(text) == datetime(2025, 3, 31, 9, tzinfo=UTC)


@pytest.mark.parametrize(("text", "days"), [("7d", 7), ("36H", 1.5), ("2 weeks ago", 14), ("1y", 365)])
def test_a_span_is_a_time_before_now(text, days):
    before = now()

    assert before <= parse_time(text) + timedelta(days=days) <= now()


@pytest.mark.parametrize("text", ["", "01/02/2025", "7", "5 parsecs", "2025-02-30", "99999y"])
def test_anything_else_is_refused(text):
    with pytest.raises(UsageError, match="is not a time"):
        parse_time(text)
