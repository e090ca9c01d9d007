from functools import cache


def word_break(text="catsanddog", words=("cat", "cats", "and", "sand", "dogs", "do", "g")):
    @cache
    def splits(rest):
        if not rest:
            return True
        for word in words:  # noqa: SIM110
            if rest.startswith(word) and splits(rest[len(word) :]):
                return True
        return False

    return splits(text)
