"""What the language model reads before each question. It goes on in the same pattern."""

DEFINITIONS = """Wikipedia, first sentences

Gerbil is a rodent with a long tail.
Lasagna is a dish of layered pasta.
Excel is a computer program for spreadsheets.
Hot rod is a vehicle modified for speed.
Bungee jumping is a pastime of leaping from heights.
Spin doctor is a spokesperson who slants the news.
Tylenol is a medicine that relieves pain.
"""
KINDS = """Gerbil is a type of rodent.
Lasagna is a type of dish.
Spotlight is a type of lamp.
Envy is a type of feeling.
Excel is a type of program.
Birch is a type of organism.
"""
QUESTIONS = """Is gerbil a kind of rodent? Yes
Is gerbil a kind of marsupial? No
Is handlebar a kind of motorbike? No
Is lasagna a kind of dish? Yes
Is elm a kind of birch? No
Is hot rod a kind of rod? No
Is envy a kind of feeling? Yes
Is clothing a kind of jacket? No
Is excel a kind of program? Yes
"""
COMPANIONS = """Things that go together:
cup and saucer
birch and elm
nail and wall
walrus and otter
branch and trunk
"""
