"""The quick reader of pixels agrees with a real JSON parser, or leaves the body to one."""

import json

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from inkledger.images.pixel_lists import read_stack

stacks = arrays(np.uint8, st.sampled_from([(1, 4), (2, 9), (1, 2, 3), (2, 2, 2)]))
layouts = st.sampled_from([{}, {"indent": 1}, {"separators": (",", ":")}])


@given(stacks, layouts)
def test_byte_pixels_are_read_in_any_layout(stack, layout):
    found = read_stack(json.dumps({"images": stack.tolist()}, **layout).encode())
    assert found.ndim == 3
    assert found.reshape(stack.shape).tolist() == stack.tolist()


@settings(max_examples=250)
@given(stacks, st.integers(8, 60), st.integers(0, 3), st.text('[],0259 -.e"}', max_size=3))
def test_a_changed_body_is_read_rightly_or_not_at_all(stack, at, removed, added):
    text = json.dumps({"images": stack.tolist()}, separators=(",", ":"))
    text = text[:at] + added + text[at + removed :]
    if (found := read_stack(text.encode())) is not None:
        expected = np.array(json.loads(text)["images"])
        assert found.reshape(expected.shape).tolist() == expected.tolist()
        assert len(found) == len(expected)
