"""A long text's words and letters, found in its bytes. Making a string of each word takes ten times as long."""

import numpy as np

_ASCII = bytes(range(128))
_SPACES = bytes(code for code in _ASCII if chr(code).isspace())
_IN_WORD = bytes(code not in _SPACES for code in range(256))


class Spaced:
    def __init__(self, text: str) -> None:
        self.text = text
        self.encoded = text.encode(errors="replace")
        self.others = set() if text.isascii() else set(self.encoded.translate(None, _ASCII).decode())
        for space in filter(str.isspace, self.others):
            self.encoded = self.encoded.replace(space.encode(), b" ")
        self.in_word = np.frombuffer(self.encoded.translate(_IN_WORD), bool)

    def word_count(self) -> int:
        """`len(text.split())`"""
        return int(np.count_nonzero(self.in_word[1:] > self.in_word[:-1]) + self.in_word[:1].sum())

    def letters(self) -> bytes:
        """In lower case, without any white space."""
        if "Σ" in self.others:  # Its lower case depends on what follows.
            return Spaced(self.text.lower()).letters()
        codes = np.frombuffer(self.encoded.lower(), np.uint8)
        letters = codes.compress(self.in_word).tobytes()
        for capital in (each for each in self.others if each != each.lower()):
            letters = letters.replace(capital.encode(), capital.lower().encode())
        return letters
