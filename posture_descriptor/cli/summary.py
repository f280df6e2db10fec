"""The summary command."""

import argparse
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from posture_descriptor.cli.options import settings_from
from posture_descriptor.cli.playing import played
from posture_descriptor.cli.progress import in_parallel
from posture_descriptor.cli.results import check_drawable, check_paths, json_lines, write_results
from posture_descriptor.errors import SEGMENTED_HINT, InputError
from posture_descriptor.postures.model import Model
from posture_descriptor.sequences.chair_tests import TITLES, chair_tests
from posture_descriptor.sequences.summary import Bout, Episode, Summary, Walk
from posture_descriptor.sequences.transfers import Transfer
from posture_descriptor.settings import ALARM_TYPES, ModelSettings

COLUMNS = (
    'recording', 'measure', 'name', 'zone', 'person_id', 'start', 'end', 'seconds', 'rises',
    'distance', 'speed',
)  # fmt: skip
MOST_LISTED = 30  # rises in the table
Row = dict[str, Any]


def main(options: argparse.Namespace) -> None:
    paths = options.recordings
    check_paths(options, paths)
    check_drawable(options)
    options.every_frame = True  # since it times movements
    model = Model.load(settings_from(options, ModelSettings).model)
    rows = list(in_parallel(partial(_summarised, options, model), paths, options.jobs))
    if options.picture:
        from posture_descriptor.drawing.summary import draw_summary

        draw_summary([(Path(row['recording']).name, row) for row in rows], options.picture)
    cells = [
        dict.fromkeys(COLUMNS) | {'recording': row['recording']} | cell
        for row in rows
        for cell in _cells(row)
    ]
    write_results(options, '\n\n'.join(map(_text, rows)), json_lines(rows), cells)


def _summarised(options: argparse.Namespace, model: Model, path: str) -> Row:
    summary, ids = Summary(options.person), set()
    episodes: list[Episode] = []
    alarms: list[Row] = []
    for step in played(options, model, path):
        if step.report:
            episodes += summary.add(step.report)
            alarms += [
                {'name': event.type, 'person_id': event.person_id, 'start': step.report.time}
                for event in step.report.events
                if event.type in ALARM_TYPES and options.person in (None, event.person_id)
            ]
            ids |= {posture.person.id for posture in step.report.postures}
    if options.person not in (None, *ids):
        others = f'only {", ".join(map(str, sorted(ids)))}' if ids else 'nor anybody else'
        raise InputError(f'{path}: there is no person {options.person}, {others}')
    episodes = sorted(episodes + summary.finish(), key=lambda episode: episode.start)
    totals, zones = summary.totals, summary.totals.zones
    transfers = [episode for episode in episodes if isinstance(episode, Transfer)]
    row = {
        'recording': path,
        'duration': summary.time or 0.0,
        'seconds': dict(sorted(totals.seconds.items(), key=lambda item: -item[1])),
        'empty': totals.empty,
        'unseen': totals.unseen,
        'alarms': alarms,
        'zones': {z: {name: s for (own, name), s in zones.items() if own == z} for z, _ in zones},
        'bouts': [_span(e, 'person_id', 'label') for e in episodes if isinstance(e, Bout)],
        'distance': totals.distance,
        'speed': totals.speed,
        'walks': [
            _span(e, 'person_id', 'distance', 'speed') for e in episodes if isinstance(e, Walk)
        ],
    }
    for kind in ('sit_to_stand', 'stand_to_sit'):
        row[kind] = [_span(item, 'person_id') for item in transfers if item.kind == kind]
    row['tests'] = [_span(test, 'name', 'rises') for test in chair_tests(episodes)]
    if not ids:
        row['note'] = f'nobody is seen {SEGMENTED_HINT}'
    elif not {'sitting', 'standing'} <= set(model.labels):
        row['note'] = 'rises need a model with the labels sitting and standing'
    return row


def _span(item: Any, *names: str) -> Row:
    fields = {name: getattr(item, name) for name in (*names, 'start', 'end')}
    return fields | {'seconds': item.end - item.start}


def _cells(row: Row) -> Iterator[Row]:
    for measure in ('duration', 'empty', 'unseen'):
        yield {'measure': measure, 'seconds': row[measure]}
    for zone, seconds in [(None, row['seconds']), *row['zones'].items()]:
        for name, time in seconds.items():
            measure = 'posture' if zone is None else 'zone'
            yield {'measure': measure, 'name': name, 'zone': zone, 'seconds': time}
    for key in ('alarms', 'bouts', 'walks', 'sit_to_stand', 'stand_to_sit', 'tests'):
        for item in row[key]:
            cell = {'name' if name == 'label' else name: value for name, value in item.items()}
            yield {'measure': key.removesuffix('s'), **cell}


def _text(row: Row) -> str:
    times = [*row['seconds'].items(), ('nobody in view', row['empty'])]
    times += [('camera not seeing', row['unseen'])]
    times += [(f'in {zone}', sum(own.values())) for zone, own in row['zones'].items()]
    lines = [(name, f'{seconds:.1f} s') for name, seconds in times if seconds]
    if sat := [bout['seconds'] for bout in row['bouts'] if bout['label'] == 'sitting']:
        lines.append(('bouts of sitting', f'{len(sat)}, the longest {max(sat):.1f} s'))
    if row['walks']:
        lines.append(('walking', f'{row["distance"]:.1f} m at {row["speed"]:.2f} m/s'))
    lines += [(alarm['name'].upper(), f'at {alarm["start"]:.1f} s') for alarm in row['alarms']]
    rises = row['sit_to_stand']
    lines.append(('rises from a seat', str(len(rises))))
    lines += [(f'  at {r["start"]:.1f} s', f'{r["seconds"]:.1f} s') for r in rises[:MOST_LISTED]]
    if len(rises) > MOST_LISTED:
        lines.append(('  and more', 'see --json'))
    for test in row['tests']:
        result = TITLES[test['name']][1].format(**test)
        lines.append((TITLES[test['name']][0], f'{result}, from {test["start"]:.1f} s'))
    width = max(len(name) for name, _ in lines)
    table = [f'  {name:{width}}  {value}' for name, value in lines]
    note = [f'  {row["note"]}'] if 'note' in row else []
    return '\n'.join([f'{row["recording"]}: {row["duration"]:.1f} s', *table, *note])
