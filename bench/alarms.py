"""Alarms in simulated scenes, with default settings: python -m bench.alarms"""

import argparse
from collections.abc import Callable, Iterator

from posture_descriptor import Classifier, Describer, Model
from posture_descriptor.results import Report
from training.simulator.scenarios import MUST_ALARM, MUST_NOT_ALARM, ordinary_life, staged
from training.simulator.stage import Stage

LONGEST_WAIT = 135  # seconds after the script, by when any incident has raised on_floor


def played(stage: Stage, rest: float) -> Iterator[Report]:
    model = Model.load()
    describer, classifier = Describer(model.grid), Classifier(model)
    for frame, mounting in stage.frames(rest):
        yield classifier.classify(describer.describe(frame, mounting))


def events_of(scenario: Callable[[Stage], None], seed: int) -> tuple[list[str], bool]:
    """And whether the floor was known at the end.

    A scene ends early once its script is over and on_floor has come, or nobody is left.
    """
    stage, events = staged(scenario, seed), []
    for report in played(stage, LONGEST_WAIT):
        events += [event.type for event in report.events if event.type != 'posture_changed']
        is_settled = 'on_floor' in events or not (report.postures or report.incidents)
        if is_settled and report.time > stage.duration + 15:
            break
    return events, report.scene.floor_source != 'assumed'


def scenes(seeds: range) -> Iterator[str]:
    for scenario in (*MUST_ALARM, *MUST_NOT_ALARM):
        outcomes = {seed: events_of(scenario, seed) for seed in seeds}
        results = {seed: events for seed, (events, _) in outcomes.items()}
        if scenario in MUST_ALARM:
            wrong = [s for s, events in results.items() if not events or 'recovered' in events]
            recovered = sum('recovered' in events for events in results.values())
            falls = sum('fall' in events for events in results.values())
            outcome = f'alarmed ({falls} by fall; {recovered} with a false recovered)'
            outcome += f', {sum(not outcomes[seed][1] for seed in wrong)} said floor_unknown'
        else:
            wrong, outcome = [seed for seed, events in results.items() if events], 'stayed quiet'
        right = len(seeds) - len(wrong)
        yield f'{scenario.__name__}: {right} of {len(seeds)} {outcome}; wrong seeds {wrong}'


def life(hours: float, first_seed: int) -> Iterator[str]:
    seconds, alarms, seed = 0.0, 0, first_seed
    while seconds < hours * 3600:
        alarmed = {}
        for report in played(staged(ordinary_life, seed), rest=0):
            for incident in report.incidents:
                if incident.raised and incident.id not in alarmed:
                    alarmed[incident.id] = f'{incident.raised[0]} at {report.time:.0f} s'
        yield from (f'  seed {seed}: {what}' for what in alarmed.values())
        seconds, alarms, seed = seconds + report.time, alarms + len(alarmed), seed + 1
    yield (
        f'ordinary life: {alarms} alarms in {seconds / 3600:.1f} hours of {seed - first_seed} '
        f'scenes, or {alarms * 86400 / seconds:.1f} a day'
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument('--scenes', type=int, default=40, help='of each kind')
    parser.add_argument('--hours', type=float, default=8, help='of ordinary life')
    parser.add_argument('--seed', type=int, default=1000, help='the first; lower ones tuned it')
    options = parser.parse_args()
    for line in (
        scenes(range(options.seed, options.seed + options.scenes)) if options.scenes else ()
    ):
        print(line, flush=True)
    for line in life(options.hours, options.seed) if options.hours else ():
        print(line, flush=True)


if __name__ == '__main__':
    main()
