"""Fish Catch: move the cat under the falling fish. Three misses end the game."""

CAT = """
    4........4
    44......44
    4444444444
    44f4444f44
    4444334444
    .44444444.
"""
FISH = """
    .9999..9
    9f999999
    .9999..9
"""


class FishCatch:
    instructions = """
        Left and Right move you.
        Catch the falling fish.
        Three misses and you lose
    """

    def __init__(self, kit):
        self.kit = kit
        self.canvas = kit.canvas()
        self.cat = kit.picture(CAT)
        self.fish = kit.picture(FISH)

    def restart(self):
        self.cat_x = 70
        self.lives = 3
        self.drop_fish()

    def drop_fish(self):
        self.fish_x = self.kit.random.between(0, 144)
        self.fish_y = 0

    def update(self, held, pressed):
        kit = self.kit
        if held & kit.LEFT:
            self.cat_x = max(self.cat_x - 2, 0)
        if held & kit.RIGHT:
            self.cat_x = min(self.cat_x + 2, 140)

        self.fish_y += 1 + self.score // 10
        if self.fish_y > 100:
            if -16 < self.fish_x - self.cat_x < 20:
                self.score += 1
                kit.sound.play((880, 3, 1320, 5))
            else:
                self.lives -= 1
                self.over = self.lives == 0
                kit.sound.play((200, 12))
            self.drop_fish()

    def draw(self):
        kit, canvas = self.kit, self.canvas
        canvas.rect(0, 0, 160, 116, kit.BLUE)
        canvas.rect(0, 116, 160, 12, kit.GREEN)
        canvas.stretched(self.cat_x, 104, 20, 12, self.cat)
        canvas.stretched(self.fish_x, self.fish_y, 16, 6, self.fish)
        canvas.text(3, 3, self.score, kit.WHITE)
        for life in range(self.lives):
            canvas.disc(153 - 9 * life, 6, 3, kit.PINK)


def create(kit):
    return FishCatch(kit)
