"""The gettext domain of the web table, and the words of its templates."""

from pbp.api import Domain

_ = Domain("web")

WORDS = {
    "tagline": _("Role-playing by post: a few friends, a few messages a day."),
    "try_demo": _("Try the demo"),
    "demo_hint": _("Play both seats of one check. It takes a minute."),
    "your_games": _("Your games"),
    "stalled": _("Someone is late"),
    "new_game": _("Direct a new game"),
    "game_name": _("Name of the game"),
    "your_name": _("Your name"),
    "rules": _("Rules"),
    "create": _("Create the game"),
    "imported": _("I have the code of an imported game"),
    "code": _("Code"),
    "bring": _("Bring it here"),
    "invited_only": _("To play here, open the invitation that your director sent you."),
    "join": _("Take a seat"),
    "go_on": _("Continue"),
    "home": _("All my games"),
    "skip": _("Skip to writing"),
    "story": _("Story"),
    "sheet": _("Sheet"),
    "table": _("Table"),
    "earlier": _("Earlier"),
    "later": _("Later"),
    "beginning": _("From the beginning"),
    "unread": _("New since you last read"),
    "newest": _("Latest"),
    "close": _("Close"),
    "latest": _("Back to the latest"),
    "waiting": _("Waiting for you"),
    "overdue": _("Still waiting for you"),
    "optional": _("Optional"),
    "only_you": _("not for the whole table"),
    "undone": _("Undone"),
    "blank_story": _("Nothing has been written yet."),
    "no_sheet": _("You have no character yet."),
    "write": _("Write a post, or /help"),
    "post": _("Post"),
    "answer": _("Answer"),
    "cancel": _("Cancel"),
    "kept": _("Posts are kept. /strike removes one, and /forget removes your name."),
    "your_answer": _("Your answer"),
    "shortcuts": _("Shortcuts"),
    "invite": _("Invite players"),
    "uninvite": _("Cancel every invitation"),
    "my_link": _("Get my personal link"),
    "my_link_hint": _(
        "It is your only way back in from another browser. A new one signs all others out."
    ),
    "save_link": _("Save your personal link, to come back"),
    "noted": _("Got it"),
    "sign_out": _("Sign out"),
    "upload": _("Send a file of characters, or a setting"),
    "send_file": _("Send the file"),
    "copy": _("Copy"),
    "copied": _("Copied."),
    "paste": _("Copied. Paste it wherever you talk to them."),
    "back": _("Back to the game"),
    "offline": _("The connection dropped. Trying again…"),
    "failed": _("That did not get through. Nothing is lost: try again."),
    "to_player": _("Switch to the player's seat"),
    "to_director": _("Switch to the director's seat"),
}
DIRECTING = (
    (_("Check"), "/check"),
    (_("Scene"), "/scene"),
    (_("NPC"), "/npc"),
    (_("Fight"), "/fight"),
    (_("Undo"), "/undo"),
)
CATCHING_UP = ((_("Who is who, and the story so far"), "/recap"),)
JOINING = ((_("Make my character"), "/character"),)
PLAYING = ((_("Attack"), "/attack"), (_("Whisper"), "/whisper"))
ANYONE = ((_("Dice"), "/roll"), (_("Help"), "/help"))
KEEPING = (
    (_("Recap"), "/recap"),
    (_("I will be away"), "/away"),
    (_("Search"), "/search"),
    (_("Notes"), "/notes"),
    (_("Export"), "/export"),
    (_("Luck and pace"), "/stats"),
    (_("Settings"), "/settings"),
    (_("Language"), "/language mine"),
)
