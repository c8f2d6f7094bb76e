"""The colours that the models share."""

from .solids import Paint

TEAM = Paint("#ffffff", "team")
TEAM_SHADE = Paint("#b0b0b0", "team")
WHITE = Paint("#f4f1ea")
STEEL = Paint("#9aa5b5")
SLATE = Paint("#4a5468")
DARK = Paint("#232936")
GLASS = Paint("#27405f")
WOOD = Paint("#d39a56")
DARK_WOOD = Paint("#96622f")
RED = Paint("#e5483c")
YELLOW = Paint("#ffc933")
GREEN = Paint("#58b559")
DARK_GREEN = Paint("#3d8f52")
LAMP = Paint("#fff3c4", "glow")
TAIL_LAMP = Paint("#ff3b30", "glow")
FLAME = Paint("#ffa126", "glow")
EYES = Paint("#8ff3ff", "glow")
