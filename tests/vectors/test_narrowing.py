import json
from itertools import permutations

from zoo import run_python


def test_the_tokens_that_are_kept_do_not_depend_on_the_process(tmp_path):
    """Tokens that span a space are kept or not by the order in which the words are strung."""
    words = ["ab", "cd", "ef", "gh", "ij", "kl"]
    vocabulary = [[f"{a}\u2581{b}", -1.0] for a, b in permutations(words, 2)]
    config = {"model": {"vocab": vocabulary}, "added_tokens": []}
    code = """
        import pathlib, sys
        from topicgraph.vectors.narrowing import narrowed
        config, text, path = sys.argv[1:]
        pathlib.Path(path).write_text(narrowed(config.encode(), [text], spare=0)[0])
    """
    for seed in "12":
        arguments = json.dumps(config), " ".join(words), tmp_path / seed
        assert run_python(code, *arguments, PYTHONHASHSEED=seed).wait(60) == 0
    first, second = (json.loads((tmp_path / seed).read_text())["model"]["vocab"] for seed in "12")
    assert first == second
    assert 0 < len(first) < len(vocabulary)
