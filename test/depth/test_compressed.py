import re
import struct
import subprocess
import sys
import zlib
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
import zstandard
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from support.bags import compressed, noise, png, rvl
from support.damage import damages, memory_peak

from posture_descriptor import InputError
from posture_descriptor.depth.compressed import decode_compressed

DEPTH = noise(1, 24, 16)[0].depth
EXACT = [
    '16UC1; compressedDepth',
    '16UC1; compressedDepth png',
    '16UC1; compressedDepth rvl',
    'mono16; compressedDepth png',
    '16UC1',
    '16UC1; png compressed ',
    'png',
    'zstd',
    'deflate',
]
INVERSE = ['32FC1; compressedDepth', '32FC1; compressedDepth png', '32FC1; compressedDepth rvl']
RVL = '16UC1; compressedDepth rvl'


def decoded(form, data):
    return decode_compressed(SimpleNamespace(format=form, data=data))


@pytest.mark.parametrize('form', EXACT)
def test_16_bits_come_back_exactly_whatever_junk_is_in_the_header(form):
    assert np.array_equal(decode_compressed(compressed(DEPTH, form)), DEPTH)


@pytest.mark.parametrize('form', INVERSE)
def test_32_bits_come_back_within_the_quantisation(form):
    metres, true = decode_compressed(compressed(DEPTH, form)), DEPTH / 1000
    assert np.array_equal(np.isnan(metres), DEPTH == 0)
    assert (np.abs(metres - true) <= 1.01 * true**2 / 10100)[DEPTH > 0].all()


def test_rvl_reads_a_stream_worked_out_on_paper():
    data = bytes(12) + struct.pack('<II', 4, 1) + bytes.fromhex('0020a122')
    assert decoded(RVL, data).tolist() == [[0, 0, 5, 6]]


@given(
    arrays(
        np.uint16,
        array_shapes(min_dims=2, max_dims=2, max_side=12),
        elements=st.just(0) | st.integers(0, 65535),
    )
)
def test_rvl_gives_back_any_image(image):
    assert np.array_equal(decoded(RVL, bytes(12) + rvl(image)), image)


def test_rvl_gives_back_an_image_of_many_blocks():
    rng = np.random.default_rng(0)
    image = rng.integers(0, 65536, (240, 320), np.uint16) >> rng.integers(0, 16, (240, 320), 'u2')
    assert np.array_equal(decoded(RVL, bytes(12) + rvl(image)), image)


def test_rvl_takes_a_large_empty_image_of_a_few_bytes():
    assert not decoded(RVL, bytes(12) + rvl(np.zeros((480, 640), np.uint16))).any()


@pytest.mark.parametrize('form', ['16UC1; jpeg compressed ', 'jpeg', 'rgb8; jpeg compressed bgr8'])
def test_jpeg_is_refused_with_the_topic_to_use(form):
    with pytest.raises(InputError, match='use the topic /depth/image_raw/compressedDepth'):
        decode_compressed(compressed(DEPTH, form), '/depth/image_raw/compressed')


def test_an_8_bit_png_is_refused():
    with pytest.raises(InputError, match='16-bit grey PNG, not 8-bit'):
        decoded('png', png(DEPTH.astype(np.uint8)))


@pytest.mark.parametrize('form', EXACT + INVERSE)
def test_a_cut_payload_is_refused(form):
    message = compressed(DEPTH, form)
    with pytest.raises(InputError):
        decoded(message.format, message.data[: len(message.data) // 2])


@pytest.mark.parametrize('form', [*EXACT[1:3], 'png', 'zstd', 'deflate', *INVERSE[1:]])
@given(damage=damages())
def test_damage_gives_our_error_or_an_image(form, damage):
    message = compressed(DEPTH, form)
    with suppress(InputError):
        image = decoded(message.format, damage(message.data))
        assert image.ndim == 2
        assert 0 < image.size <= 4096**2


def zstd_header(side, step):
    return struct.pack('<IIBII', side, side, 0, step, 5) + b'16UC1'


@pytest.mark.parametrize(
    ('form', 'data'),
    [
        (RVL, bytes(12) + struct.pack('<II', 60000, 60000) + bytes(8)),
        (RVL, bytes(12) + struct.pack('<II', 4000, 4000) + b'\xff' * 64),
        (RVL, bytes(12) + struct.pack('<II', 4, 4) + bytes.fromhex('ffffffff00000007')),
        ('png', png(DEPTH)[:16] + struct.pack('>II', 60000, 60000) + png(DEPTH)[24:]),
        ('zstd', zstd_header(60000, 120000) + zlib.compress(bytes(99))),
        ('zstd', zstd_header(8, 2**31) + zlib.compress(bytes(99))),
    ],
    ids=range(6),
)
def test_a_small_message_that_claims_a_huge_image_is_refused_before_any_is_made(form, data):
    with memory_peak() as peak, pytest.raises(InputError):
        decoded(form, data)
    assert peak[0] < 1e6


@pytest.mark.parametrize('pack', [zlib.compress, zstandard.compress])
def test_no_more_is_unpacked_than_the_image_holds(pack):
    data = zstd_header(8, 16) + pack(bytes(20_000_000))
    with memory_peak() as peak:
        assert decoded('zstd', data).shape == (8, 8)
    assert peak[0] < 1e6


def with_chunk(data, kind, content, times=1):
    crc = struct.pack('>I', zlib.crc32(kind + content))
    return data[:33] + (struct.pack('>I', len(content)) + kind + content + crc) * times + data[33:]


def test_exif_does_not_turn_a_png():
    upside_down = bytes.fromhex('4d4d002a00000008 0001 0112000300000001 00030000 00000000')
    assert np.array_equal(decoded('png', with_chunk(png(DEPTH), b'eXIf', upside_down)), DEPTH)


def test_comments_in_a_png_are_not_unpacked(tmp_path):
    comment = b'Comment\0\0' + zlib.compress(b'a' * 7_000_000)
    (tmp_path / 'a.png').write_bytes(with_chunk(png(DEPTH), b'zTXt', comment, 100))
    # In a process of its own, since tracemalloc does not see OpenCV's memory.
    code = (
        'import sys; from posture_descriptor.depth.png import decode_png; '
        'decode_png(open(sys.argv[1], "rb").read()); print(open("/proc/self/status").read())'
    )
    command = [sys.executable, '-c', code, tmp_path / 'a.png']
    status = subprocess.check_output(command, cwd=Path(__file__).parents[2], text=True)
    assert int(re.search(r'VmHWM:\s*(\d+) kB', status)[1]) < 300_000


def test_a_real_payload(real_data):
    data = (real_data / 'messages' / 'compressed_depth_16uc1.bin').read_bytes()
    depth = decoded('16UC1; compressedDepth', data)
    assert depth.shape == (480, 640)
    assert 500 < np.median(depth[depth > 0]) < 5000
