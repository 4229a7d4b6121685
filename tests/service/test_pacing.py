from hypothesis import given
from hypothesis import strategies as st

from pbp.api import Pace
from pbp.service.pacing import Pacer

PACES = [Pace("chat", 1, 1), Pace("group", 20, 60)]


@given(st.lists(st.integers(0, 5), min_size=25, max_size=80))
def test_no_window_ever_holds_more_than_its_count(gaps):
    pacer, now, sent = Pacer(), 0.0, []
    for gap in gaps:
        now += gap
        now += pacer.wait(PACES, now)
        pacer.spend(PACES, now)
        sent.append(now)
    for pace in PACES:
        spans = zip(sent, sent[pace.count :], strict=False)
        assert all(last - first >= pace.seconds for first, last in spans)


def test_a_slow_delivery_counts_from_when_it_was_answered():
    pacer = Pacer()
    pacer.spend(PACES, 10)
    pacer.arrived(PACES, 10, 10.75)
    assert pacer.wait(PACES, 11) == 0.75
    assert pacer.wait([Pace("another chat", 1, 1)], 11) == 0
