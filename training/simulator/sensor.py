"""What a real depth sensor does to an exact picture."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from posture_descriptor.arrays import Array
from training.simulator.render import BLACK, Picture
from training.simulator.shapes import FLOOR, Random, smooth_noise

BOX = np.ones((3, 3), np.uint8)


@dataclass(frozen=True)
class Sensor:
    """The defaults resemble a first Kinect. Sizes in pixels are for 160 across."""

    grain: float = 0.0008  # spread of each pixel at 1 m; it grows with the square of depth
    ripple: float = 0.0008  # the same for waves some pixels long
    ripple_size: float = 3.0
    hiss: float = 0.0  # metres of spread at any range, as from time of flight or lossy coding
    rim_noise: float = 0.0  # the same beside holes and outlines, as a share of depth
    stripes: float = 0.0  # spread of whole columns, as a share of depth
    window: int = 0  # side of the matching window, which rounds shapes and fills creases
    disparity_step: float = 0.0028  # per metre
    depth_step: float = 0.001
    ragged: float = 0.35  # how far outlines wander, in pixels
    fattens: bool = False  # stereo matching spreads near things over far ones
    smears: float = 0.0  # share of outline pixels that fly between near and far
    baseline: float = 0.075  # to the projector, which casts shadows; negative on the other side
    outline_loss: float = 0.1
    grazing_loss: float = 0.1
    dark_share: float = 0.02  # of the materials, which return little or nothing
    blotch_loss: float = 0.005
    blotch_size: float = 2.0
    reach: float = 8.0
    border: float = 0.0  # share of the image lost at its sides
    floor_loss: float = 0.0  # share of the floor that returns nothing
    floor_glare: float = 0.0  # sine of the angle under which a floor returns nothing
    blur: float = 0.0  # pixels over which a filter smooths depth, across outlines too
    warp: float = 0.0  # spread of slow errors across the image, as a share of depth

    @classmethod
    def of_any_kind(cls, rng: Random) -> 'Sensor':
        """Also stereo cameras and phones, and floors that return nothing."""
        sensor, kind = cls.random(rng), rng.random()
        if rng.random() < 0.08:
            sensor = replace(sensor, floor_loss=rng.uniform(0.4, 1.8))
        if rng.random() < 0.25:
            sensor = replace(sensor, floor_glare=rng.uniform(0.1, 0.35))
        if kind < 0.7:
            return sensor
        whole = replace(sensor, hiss=0, rim_noise=0, stripes=0, depth_step=0.001, smears=0)
        if kind < 0.77:  # a clean time-of-flight image
            return replace(whole, grain=1e-4, ripple=1e-4, window=0, disparity_step=0, baseline=0)
        whole = replace(whole, outline_loss=0, grazing_loss=0, dark_share=0, disparity_step=0)
        if kind < 0.92:
            return replace(
                whole, fattens=True, ragged=rng.uniform(0.2, 1), blur=rng.uniform(0.3, 1.2),
                ripple=rng.uniform(0.7, 2.4) ** 2 * 0.001, ripple_size=rng.uniform(2, 6),
                blotch_loss=sensor.blotch_loss / 4, warp=rng.uniform(0, 0.01), grain=0,
                baseline=sensor.baseline * rng.integers(2),
            )  # fmt: skip
        return replace(
            whole, grain=0, ripple=2e-4, blur=rng.uniform(0.5, 1.5), warp=rng.uniform(0, 0.025),
            baseline=0, blotch_loss=0, floor_loss=0, floor_glare=0, reach=20,
        )  # fmt: skip

    @classmethod
    def random(cls, rng: Random) -> 'Sensor':
        """Structured light or time of flight."""

        def sometimes(chance: float, low: float, high: float) -> float:
            return rng.uniform(low, high) if rng.random() < chance else 0.0

        return cls(
            grain=rng.uniform(0.1, 1.3) ** 2 * 0.001,
            ripple=rng.uniform(0.1, 1.7) ** 2 * 0.001,
            ripple_size=rng.uniform(1.5, 7),
            hiss=sometimes(0.55, 0.001, 0.013),
            rim_noise=sometimes(0.45, 0.003, 0.025),
            stripes=sometimes(0.3, 0.0005, 0.003),
            window=int(rng.choice([0, 3, 5], p=[0.25, 0.45, 0.3])),
            disparity_step=sometimes(0.6, 0.001, 0.004),
            depth_step=sometimes(0.35, 0.01, 0.03) or 0.001,
            ragged=rng.uniform(0.1, 0.6),
            fattens=rng.random() < 0.25,
            smears=sometimes(0.25, 0.1, 0.7),
            baseline=sometimes(0.7, -0.1, 0.1),
            outline_loss=sometimes(0.65, 0, 1.1),
            grazing_loss=sometimes(0.7, 0, 1),
            dark_share=sometimes(0.6, 0, 0.16),
            blotch_loss=sometimes(0.65, 0, 0.45) ** 2,
            blotch_size=rng.uniform(1, 5),
            reach=rng.uniform(4, 7) if rng.random() < 0.25 else 12,
            border=sometimes(0.3, 0.01, 0.13),
        )

    def capture(self, rng: Random, picture: Picture, focal: float, materials: int = 0) -> Picture:
        """`materials` seeds which surfaces are dark, which stays the same from frame to frame."""
        zoom = picture.depth.shape[1] / 160
        depth, owner, material = self._roughen_outlines(rng, picture, zoom)
        near, far = cv2.erode(depth, BOX), cv2.dilate(depth, BOX)
        outline = far - near > 0.1 + 0.05 * depth
        lost = self._holes(rng, depth, outline, owner == FLOOR, focal, zoom)
        darkness = np.random.default_rng(materials).random(256) / max(self.dark_share, 1e-9)
        dark = (2 - 2 * darkness).astype(np.float32)[material]
        lost |= dark > 0.6 + 0.25 * smooth_noise(rng, depth.shape, 3 * zoom).clip(-2, 2)
        lost |= material == BLACK
        if self.floor_loss:
            patches = 0.5 + 0.25 * smooth_noise(rng, depth.shape, 25 * zoom)
            lost |= (owner == FLOOR) & (patches < self.floor_loss)

        if self.window:
            depth = self._rounded(depth)
        if self.smears:
            flying = outline & (near > 0) & (rng.random(depth.shape, np.float32) < self.smears)
            depth = np.where(flying, cv2.blur(depth, (2, 2)), depth)
        noise = self.grain * rng.standard_normal(depth.shape, np.float32)
        noise += self.ripple * smooth_noise(rng, depth.shape, self.ripple_size * zoom)
        disparity = 1 / np.maximum(depth, 0.1) + noise
        if self.disparity_step:
            disparity = np.rint(disparity / self.disparity_step) * self.disparity_step
        depth = 1 / np.maximum(disparity, 0.01)
        if self.blur:
            kept = (~lost).astype(np.float32)
            total, weight = (
                cv2.GaussianBlur(image, (0, 0), self.blur * zoom) for image in (kept / depth, kept)
            )
            depth = (weight + 1e-6) / (total + 1e-6)
        if self.warp:
            depth *= 1 + self.warp * smooth_noise(rng, depth.shape, 45 * zoom)
        if self.stripes:
            depth *= 1 + self.stripes * smooth_noise(rng, (1, depth.shape[1]), 2 * zoom)
        if self.hiss or self.rim_noise:
            rim = cv2.dilate(lost.astype(np.uint8), BOX) | outline
            spread = self.hiss + np.float32(self.rim_noise) * rim * depth
            depth += spread * smooth_noise(rng, depth.shape, rng.uniform(1, 2.5) * zoom)
        depth = np.rint(depth / self.depth_step) * self.depth_step
        depth[lost] = 0
        return Picture(depth.clip(0), owner, material)

    def _rounded(self, depth: Array) -> Array:
        window = np.ones((self.window, self.window), np.uint8)
        filled = cv2.morphologyEx(depth, cv2.MORPH_OPEN, window)
        depth = np.where(depth - filled < 0.025 * self.window, filled, depth)
        return cv2.bilateralFilter(depth, self.window, 0.015 * self.window, self.window / 3)

    def _roughen_outlines(self, rng: Random, picture: Picture, zoom: float) -> Picture:
        depth = picture.depth
        rows, columns = np.indices(depth.shape, np.float32)
        u, v = (
            grid + self.ragged * zoom * smooth_noise(rng, depth.shape, 1.5 * zoom)
            for grid in (columns, rows)
        )
        shifted = [
            cv2.remap(image, u, v, cv2.INTER_NEAREST, borderMode=cv2.BORDER_REPLICATE)
            for image in picture
        ]
        # Only outlines wander; on a smooth slope the shift would add noise that sensors lack.
        jump = shifted[0] - depth
        moves = (jump < -0.08 * depth) | (jump > (99 if self.fattens else 0.08) * depth)
        return Picture(
            *(np.where(moves, new, old) for new, old in zip(shifted, picture, strict=True))
        )

    def _holes(
        self, rng: Random, depth: Array, outline: Array, floor: Array, focal: float, zoom: float
    ) -> Array:
        height, width = depth.shape
        # Close to uniform between 0 and 1, in blotches.
        chance = 0.5 + 0.5 * np.tanh(0.95 * smooth_noise(rng, depth.shape, self.blotch_size * zoom))
        safe = np.maximum(depth, 0.1)
        slope = np.hypot(*(cv2.Sobel(np.log(safe), -1, x, 1 - x, scale=focal / 8) for x in (0, 1)))
        risk = self.blotch_loss * np.exp(smooth_noise(rng, depth.shape, 40 * zoom) - 0.5)
        risk += np.where(
            outline,
            self.outline_loss,
            self.grazing_loss * np.clip(slope * depth / 12 - 0.4, 0, 1.3),
        )
        risk += np.maximum(depth - self.reach + 1, 0)
        lost = (
            (chance < risk)
            | (depth < 0.35)
            | (floor & (slope * self.floor_glare > 0.7 + 0.6 * chance))
        )
        if self.baseline:
            way = slice(None, None, 1 if self.baseline > 0 else -1)
            ranges = np.where(depth > 0, safe, np.inf)  # open sky casts no shadow
            lit = np.arange(width, dtype=np.float32) + focal * abs(self.baseline) / ranges[:, way]
            lost |= (np.maximum.accumulate(lit, 1) > lit + 0.5)[:, way]
        if self.border:
            top, bottom, left, right = (rng.random(4) * self.border * width).astype(int)
            lost[:top] = lost[height - bottom :] = lost[:, :left] = lost[:, width - right :] = True
        return np.asarray(lost)
