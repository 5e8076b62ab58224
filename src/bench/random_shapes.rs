//! Shapes that nobody has tuned for.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

use super::NamedShape;
use crate::catalogue::Shape;

/// The same endless shapes for each `seed`, drawn log-uniformly: M from 1 to 16384, and N and K from 64
/// to 32768 in multiples of 8.
pub fn random_shapes(seed: u64) -> impl Iterator<Item = NamedShape> {
    let mut generator = Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut draw = move |least: f64, most: f64, unit: usize| {
        let share = f64::from(generator.next_u32()) / f64::from(u32::MAX);
        (least * (most / least).powf(share) / unit as f64).round() as usize * unit
    };
    std::iter::repeat_with(move || {
        let shape =
            Shape::new(draw(1.0, 16384.0, 1), draw(64.0, 32768.0, 8), draw(64.0, 32768.0, 8));
        NamedShape { name: shape.to_string(), shape, groups: None }
    })
}

#[cfg(test)]
mod tests {
    use super::random_shapes;

    #[test]
    fn shapes_follow_their_seed_and_fill_each_octave_evenly() {
        let shapes = |seed| Vec::from_iter(random_shapes(seed).take(9000).map(|it| it.shape));
        let all = shapes(1);
        assert!(all == shapes(1) && all != shapes(2));
        assert!(all.iter().all(|it| (1..=16384).contains(&it.m) && (it.n | it.k) % 8 == 0));
        for octave in 6..15 {
            let count = all.iter().filter(|it| it.k.ilog2() == octave).count();
            assert!((850..1150).contains(&count), "{count} from 2^{octave}");
        }
    }
}
