"""A flag's meaning in words, with its doubts."""

from nativelike.model import Certainty, Flag


def described(flag: Flag) -> str:
    unsure = flag.certainty is Certainty.UNSURE
    if not flag.meaning:
        lack = "none of the glossary's meanings fits here" if flag.form else "not in the glossary"
        return f"({lack}{'; unsure' * unsure})"
    return "may mean " * unsure + "; or: ".join(filter(None, [flag.meaning, flag.other_meaning]))
