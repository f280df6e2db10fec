"""Action spotting through both nodes."""

from support.ros import Graph  # isort: skip

from support.movements import gesture_model, gesturing
from support.rig import SEGMENTED, Rig

from posture_descriptor.msg import Action


def test_actions_are_published_as_events_and_rest_is_not(tmp_path):
    gesture_model().save(path := tmp_path / 'actions.npz')
    frames = gesturing('anticlockwise', 'left_up', rest=2, fps=10, seed=8)
    with Graph() as graph:
        rig = Rig(graph, **SEGMENTED)
        assert not graph.set_parameter('classifier_node', 'action_model', f'{path}.no').successful
        assert graph.set_parameter('classifier_node', 'action_model', str(path)).successful
        timed = graph.listen(Action, 'actions')
        rig.connect(frame=frames[0]).play(frames)

        def actions():
            return [event.label for event in rig.events if event.type == event.ACTION]

        graph.until(lambda: min(len(actions()), len(timed)) >= 2, 'both actions')
        assert actions() == ['anticlockwise', 'left_up']
        assert [(m.label, m.count) for m in timed] == [('anticlockwise', 1), ('left_up', 1)]
        assert [(m.end.sec, m.event_id) for m in timed] == [
            (second, event.id)
            for second, event in zip(
                (3, 7), (e for e in rig.events if e.type == e.ACTION), strict=True
            )
        ]
