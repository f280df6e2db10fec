"""The manual's links, paths and library examples."""

import re
from pathlib import Path

import pytest
from support.scenes import holding

from posture_descriptor.recordings.npz import save_npz

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / 'README.md', *sorted((ROOT / 'docs').glob('*.md'))]


def anchors(page):
    headings = re.findall(r'^#+ (.*)', page.read_text(), re.M)
    return {re.sub(r'[^\w -]', '', text).lower().replace(' ', '-') for text in headings}


def examples(name):
    return re.findall(r'```python\n(.*?)```', (ROOT / 'docs' / name).read_text(), re.S)


@pytest.mark.parametrize('page', PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r'\]\((?!https?:)([^)#]*)#?([^)]*)\)', page.read_text()):
        target = page.parent / name if name else page
        assert target.exists(), name
        assert not anchor or anchor in anchors(target), f'{name}#{anchor}'


def test_the_readme_lists_every_page():
    assert [page.name for page in PAGES[1:] if page.name not in PAGES[0].read_text()] == []


def test_the_modules_that_the_pages_run_exist():
    text = ''.join(page.read_text() for page in PAGES)
    modules = set(re.findall(r'python -m ((?:bench|training|tools)\.\w+)', text))
    assert modules
    assert [m for m in modules if not (ROOT / f'{m.replace(".", "/")}.py').exists()] == []


def test_the_examples_of_the_method_run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    save_npz(tmp_path / 'room.npz', holding('crouching'))
    for code in examples('method.md'):
        exec(code, {})
    assert capsys.readouterr().out.splitlines()[-1] == "0.9 [(1, 'crouching')]"


def test_the_example_for_contributors_renders_someone():
    (code,), names = examples('architecture.md'), {}
    exec(code, names)
    assert next(names['frames']).depth.any()
