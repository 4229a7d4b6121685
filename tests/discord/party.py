"""People who play on Discord through `pbp run`, in the notation of `pbp play`.

def test_a_roll(party):
    party.play('''
        marta> /newgame deadlands Gomorra
        ana> /character Jane deftness 2d6 shootin 3
        marta> /check Jane shootin
        ana> [Roll]
    ''')
    assert party.table.having("🎲 #1 Jane")

The dice are real, so `:dice`, `:cards` and `:wait` are not available.
"""

from pbp.cli.script import Press, Say, parse_line
from tests.discord.fake.people import User
from tests.discord.fake.state import Channel, Interaction, Post
from tests.discord.program import DiscordProgram


class Party:
    def __init__(self, program: DiscordProgram, table: Channel | None = None) -> None:
        self.program = program
        self.table = table or program.api.server()
        self.locale = "en-US"
        """Of those who have not appeared yet."""
        self._people: dict[str, User] = {}

    def __getitem__(self, name: str) -> User:
        if name not in self._people:
            self._people[name] = self.program.api.user(name.title(), self.locale)
        return self._people[name]

    def play(self, script: str) -> Interaction | Post:
        """Waits for the effects of each line, and gives what the last one did."""
        for line in filter(None, map(parse_line, script.splitlines())):
            assert isinstance(line, Say | Press), f"pbp run cannot do {line}"
            done = self._act(line)
            if isinstance(done, Interaction):
                done.wait_until_answered()
            self.program.settle(done.id)
        return done

    def _act(self, line: Say | Press) -> Interaction | Post:
        """A command in the person's menu is a slash command, and anything else is a message."""
        who = self[line.name]
        if isinstance(line, Press):
            return who.press(line.label, self.table, who.private)
        assert not line.file, "Send a file with User.say"
        place = who.private if line.private else self.table
        if line.text.startswith("/") and line.text[1:].partition(" ")[0] in who.menu:
            return who.run(place, line.text)
        author = self[line.replying_to].account if line.replying_to else None
        quoted = [post for post in place.posts if post.author is author]
        return who.say(place, line.text, reply_to=quoted[-1] if author else None)
