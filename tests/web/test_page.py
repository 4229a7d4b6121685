"""What each person's page shows, and what it leaves out."""

import pytest

from tests.web.site import Browser, eventually

pytestmark = pytest.mark.long


def test_a_check_shows_each_person_only_the_buttons_that_they_can_use(marta, ana):
    bob = marta.invite("Bob")
    bob.say("/character Doc spades 2 hearts 1 clubs 1 diamonds 4")
    marta.say("/check Jane spades hard Shoot the rope; +1 Lucky hat")
    directing = {"Allow its options", "Answer for them", "Cancel check", "Trust all options"}
    assert directing <= marta.buttons()
    assert not directing & (ana.buttons() | bob.buttons())
    ana.tap("Lucky hat")
    ana.tap("Send")
    assert "Change my picks" in ana.buttons() - marta.buttons() - bob.buttons()
    assert "Cancel check" not in ana.buttons()


def test_a_player_can_cancel_their_own_attack_but_not_run_the_fight(marta, ana):
    for line in ("/npc Thug", "/fight Jane, Thug", "/as Barkeep: Out!", "/npc Dog", "/as Dog: Grr"):
        marta.say(line)
    assert {"End the fight", "Add Dog"} <= marta.buttons() - ana.buttons()
    assert "Show me my turn" not in ana.buttons()
    ana.say("/attack Thug")
    assert "Cancel check" in ana.buttons()
    marta.say("/npc Rat x2")
    marta.say("/fight Rat")
    marta.tap("End the fight")
    assert "Take Rat ×2 out of the story" in marta.buttons() - ana.buttons()


def test_a_plan_can_be_changed_only_once_it_is_sent(site):
    marta = Browser(site.url)
    marta.create("Marta", system="deadlands")
    ana = marta.invite("Ana")
    ana.say("/archetype gunslinger Jane")
    marta.say("/npc Thug")

    def both_have_cards():
        marta.say("/fight end")
        marta.say("/fight Thug")
        return "Send" in ana.buttons() & marta.buttons()

    eventually(both_have_cards)
    assert "Change my plan" not in ana.buttons()
    ana.tap("Send")
    ana.tap("Change my plan")
    assert "Send" in ana.buttons()


@pytest.mark.parametrize(
    ("language", "button", "command"),
    [("en", "Make my character", "/character"), ("es", "Crear mi personaje", "/personaje")],
)
def test_a_newcomer_gets_a_button_and_no_command_to_type(marta, language, button, command):
    text = marta.invite("Eve", language).text()
    assert button in text
    assert command not in text


@pytest.mark.parametrize(
    ("language", "question", "hint"),
    [("en", "character's name?", "/cancel"), ("es", "el personaje?", "/cancelar")],
)
def test_a_question_has_a_button_to_cancel_and_goes_once_it_is_closed(
    marta, language, question, hint
):
    eve = marta.invite("Eve", language)
    for answer in ("/cancel", "Kid"):
        eve.say("/character")
        eve.wait_for(question)
        assert hint not in eve.text()
        assert 'value="/cancel"' in eve.page()
        eve.say(answer)
        assert question not in eve.text()
        assert "data-focus" not in eve.page()


def test_an_answered_menu_leaves_no_receipt(ana):
    ana.say("/roll")
    ana.tap("d20")
    eventually(lambda: "Which dice?" not in ana.text())
    assert "Ana rolls 1d20" in ana.text()
    assert 'class="reply' not in ana.page()


def test_someone_who_is_only_on_the_web_is_told_once_that_it_sends_no_notifications(ana):
    assert ana.text().count("sends no notifications") == 2
    assert "Link a chat" not in ana.text()
    ana.post(f"{ana.game}/noted")
    assert 'id="notice"' not in ana.page()
    assert ana.text().count("sends no notifications") == 1


def test_the_title_counts_what_is_waiting_without_the_script(marta, ana):
    marta.say("/check Jane spades Jump")
    assert "<title>(1) Tombstone</title>" in ana.page()


def test_the_spanish_sheet_is_not_called_what_a_fate_chip_is(marta):
    assert '">Hoja</button>' in marta.invite("Eva", "es").page()
