"""Action spotting through both nodes."""

from support.ros import Graph  # isort: skip

from support.movements import gesture_model, gesturing
from support.rig import SEGMENTED, Rig


def test_actions_are_published_as_events_and_rest_is_not(tmp_path):
    gesture_model().save(path := tmp_path / 'actions.npz')
    frames = gesturing('anticlockwise', 'left_up', rest=2, fps=10, seed=8)
    with Graph() as graph:
        rig = Rig(graph, **SEGMENTED)
        assert not graph.set_parameter('classifier_node', 'action_model', f'{path}.no').successful
        assert graph.set_parameter('classifier_node', 'action_model', str(path)).successful
        rig.connect(frame=frames[0]).play(frames)

        def actions():
            return [event.label for event in rig.events if event.type == event.ACTION]

        graph.until(lambda: len(actions()) >= 2, 'both actions')
        assert actions() == ['anticlockwise', 'left_up']
