"""What models of own postures do with what they were not taught, for bench.movement."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory

from posture_descriptor import Classifier, Describer, DescribeSettings, Model, open_recording
from posture_descriptor.cli.main import main as run_command
from posture_descriptor.learning.label_table import read_labels
from posture_descriptor.learning.labelled_frames import by_recording, with_rows
from posture_descriptor.pipeline.playback import play

DEMO = Path(__file__).parents[1] / 'resource' / 'demo.npz'


def command(*arguments: object) -> None:
    if run_command([*map(str, arguments), '--segmented']):
        raise SystemExit(1)


def unknown(model: Model, table: Path, label: str = '') -> str:
    """Of the frames with that label in rooms, or else of all in segmented depth."""
    labels = []
    for rows in by_recording(row for row in read_labels(table) if label in ('', row.label)):
        stages = Describer(model.grid, DescribeSettings(segmented=not label)), Classifier(model)
        for step, _ in with_rows(play(open_recording(rows[0].recording), *stages), rows):
            labels.append(step.report.nearest_label)
    return f'{labels.count("unknown")} of {len(labels)}'


def unfamiliar(msr: Path, urfd: Path) -> None:
    with TemporaryDirectory() as folder:
        model, table, out = (Path(folder, name) for name in ('model.npz', 'wave.csv', 'run.jsonl'))
        command('train', msr / 'postures_train.csv', '--out', model)
        own = unknown(Model.load(model), msr / 'postures_test.csv')
        lying = unknown(Model.load(model), urfd / 'postures.csv', 'lying')
        print(f'18 postures: unknown for {lying} lying frames, and {own} of its own')
        table.write_text(f'recording,start,end,label\n{DEMO},2.6,4.0,waving\n')
        command('train', table, '--with-shipped', '--out', model)
        command('run', DEMO, '--model', model, '--out', out, '--quiet')
        people = [json.loads(line)['people'][0] for line in out.read_text().splitlines()[:31]]
        print(f'waving: {sum(p["label"] == "waving" for p in people)} of 31 standing frames')
