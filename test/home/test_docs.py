import json
import re
from pathlib import Path

import pytest
import yaml
from support.mqtt import BASE, DISCOVERY, event, report, until

from posture_descriptor.settings import HomeSettings, KeepSettings, PageSettings
from posture_descriptor.storage.config import read_config

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / 'docs' / 'home-assistant.md').read_text()


def example(language):
    return yaml.safe_load(re.search(f'```{language}\n(.*?)```', PAGE, re.DOTALL)[1])


def test_the_page_names_the_real_topics_entities_and_fields(broker, start):
    watcher, bridge = broker.watcher(), start(snapshot=True)
    watcher.publish(BASE + 'acknowledge', '')
    bridge.report(report('lying', zones={'Bed': 'nobody'}))
    watcher.expect({'zone/bed/people': '0'})
    bridge.report(report('lying', zones={'Bed': 'lying'}))
    bridge.event(event())
    watcher.expect({'alarm': 'ON', 'zone/bed/people': '1'})
    assert until(lambda: {'event', 'zone/bed/event'} <= {*watcher.latest.copy()})
    assert json.loads(watcher.latest['event']).keys() == example('json').keys()

    table = PAGE.partition('| Topic |')[2].partition('\n\n')[0]
    first_column = ' '.join(re.findall(r'^\| (.*?) \|', table, re.MULTILINE))
    topics = re.findall('`(.*?)`', first_column.replace('NAME', 'bed'))
    assert set(topics) == watcher.latest.keys() - {DISCOVERY, 'watcher'}

    entities = {
        f'{entity["platform"]}.room_{entity["name"].lower().replace(" ", "_")}'
        for entity in json.loads(watcher.latest[DISCOVERY])['components'].values()
    }
    named = set(re.findall(r'\w+\.room_\w+', PAGE))
    assert entities - named == {'sensor.room_bed_people', 'sensor.room_bed_posture'}
    assert named <= entities


@pytest.mark.parametrize('path', sorted(ROOT.glob('blueprints/*')), ids=lambda path: path.name)
def test_a_blueprint_is_in_the_manual_and_uses_just_its_inputs(path):
    text = path.read_text()
    inputs = yaml.load(text, yaml.BaseLoader)['blueprint']['input']
    assert set(re.findall(r'!input (\w+)', text)) == set(inputs)
    assert path.name in PAGE


def test_the_config_file_holds_the_defaults():
    values, defaults = read_config(ROOT / 'config' / 'smart_home.yaml'), vars(HomeSettings())
    defaults = defaults | vars(PageSettings()) | vars(KeepSettings())
    assert {'remove_device': False} | values == values | defaults
