//! The rules, against worked examples and exhaustive searches.

use proptest::prelude::*;
use wavemma::sparse::{self, Pruning};
use wavemma::{ElementType, Layout, Matrix};

use crate::common::{assert_mentions, seeded};
use crate::{bits, matrix};

const NAN: f32 = f32::NAN;

fn pruned(mut matrix: Matrix, method: Pruning) -> Vec<u64> {
    sparse::prune(&mut matrix, method).unwrap();
    bits(&matrix)
}

#[test]
fn strips_keep_the_heaviest_pair_and_the_lower_of_equals() {
    let large = 2f32.powi(30);
    for (given, kept) in [
        ([1., -3., 2., 2.], [0., -3., 2., 0.]),
        ([5., 5., 5., 5.], [5., 5., 0., 0.]),
        ([large, 1., 2., 0.], [large, 0., 2., 0.]),
        ([NAN, 1., -0., 2.], [NAN, 0., 0., 2.]),
        ([NAN, 1., NAN, NAN], [NAN, 0., NAN, 0.]),
    ] {
        assert_eq!(pruned(matrix(4, &given), Pruning::Strip), bits(&matrix(4, &kept)), "{given:?}");
    }
}

#[test]
fn tiles_keep_the_heaviest_pattern_and_the_first_of_equals() {
    let given = [9., 8., 7., 1., 3., -6., 5., 2., -12., 13., 3., 10., 15., 1., 2., -14.];
    let kept = [9., 0., 7., 0., 0., -6., 5., 0., 0., 13., 0., 10., 15., 0., 0., -14.];
    assert_eq!(pruned(matrix(4, &given), Pruning::Tile), bits(&matrix(4, &kept)));
    let first = [1., 0., 1., 0., 1., 0., 1., 0., 0., 1., 0., 1., 0., 1., 0., 1.];
    assert_eq!(pruned(matrix(4, &[1.; 16]), Pruning::Tile), bits(&matrix(4, &first)));
}

#[test]
fn a_matrix_that_is_already_sparse_is_left_as_it_is() {
    let rows = [
        [0., 0., 0.001, 60000.],
        [0., 0., NAN, 1.],
        [2., f32::INFINITY, 0., 0.],
        [1e-7, 1., 0., 0.],
    ];
    for element in [ElementType::F16, ElementType::F32] {
        let given = matrix(4, rows.as_flattened()).converted(element).unwrap();
        for method in [Pruning::Strip, Pruning::Tile] {
            assert_eq!(pruned(given.clone(), method), bits(&given), "{element} by {method:?}");
        }
    }
}

#[test]
fn groups_are_stored_as_hipsparselt_stores_them() {
    for (row, values, indices) in [
        (&[1., 2., 0., 0., 0., 0., 3., 4.][..], &[1., 2., 3., 4.][..], 0xE4),
        (&[0., 1., 0., 2., 3., 0., 0., 4.], &[1., 2., 3., 4.], 0xCD),
        (&[7., 0., -0., -0., 0., 0., 0., NAN], &[7., 0., 0., NAN], 0xEC),
        (&[0., 0., 0., 0., 0., 5.], &[0., 0., 5., 0.], 0xDE),
        (&[6.], &[6., 0.], 0xEC),
    ] {
        let compressed = sparse::compress(&matrix(row.len(), row)).unwrap();
        assert_eq!(bits(compressed.values()), bits(&matrix(1, values)), "{row:?}");
        assert_eq!(compressed.indices().to_vec::<u8>().unwrap(), [indices], "{row:?}");
    }
}

#[test]
fn the_first_dense_group_is_named_and_is_never_compressed() {
    let mut values = [0.; 3 * 7];
    values[11..17].copy_from_slice(&[1., NAN, 1., 2., 2., 2.]);
    for layout in [Layout::RowMajor, Layout::ColMajor] {
        let dense = matrix(7, &values).into_layout(layout).unwrap();
        let group = sparse::check(&dense).unwrap_err();
        assert_eq!((group.row, group.col), (1, 4));
        assert_mentions(
            &sparse::compress(&dense).unwrap_err(),
            &["row 1, columns 4 to 7", "prune"],
        );
    }
    let narrow = matrix(4, &[0.; 4]).converted(ElementType::I4).unwrap();
    assert_mentions(&sparse::compress(&narrow).unwrap_err(), &["cannot hold i4"]);
}

/// The most that the block at (`top`, `left`) can keep, of all 2^16 choices.
fn most_kept(matrix: &Matrix, top: usize, left: usize, method: Pruning) -> f64 {
    let is_legal = |mask: &u16| {
        (0..4).all(|line| {
            (mask & 0xF << (4 * line)).count_ones() == 2
                && (method == Pruning::Strip || (mask & 0x1111 << line).count_ones() == 2)
        })
    };
    let size = |bit: usize| matrix.get(top + bit / 4, left + bit % 4).unwrap_or(0.0).abs();
    let weight = |mask: u16| (0..16).filter(|bit| mask >> bit & 1 == 1).map(size).sum();
    (0..=u16::MAX).filter(is_legal).map(weight).fold(0.0, f64::max)
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn pruning_keeps_all_that_it_can_and_compression_loses_nothing(
        (rows, cols) in (0..10usize, 0..14usize),
        pool in prop::collection::vec(-9..9i8, 9 * 13),
        element in prop::sample::select(&[ElementType::I8, ElementType::Bf16, ElementType::E4M3Fnuz, ElementType::F64][..]),
        layout in prop::sample::select(&[Layout::RowMajor, Layout::ColMajor][..]),
        method in prop::sample::select(&[Pruning::Strip, Pruning::Tile][..]),
    ) {
        let given = Matrix::from_slice(rows, cols, &pool[..rows * cols])?.converted(element)?;
        let mut thin = given.clone().into_layout(layout)?;
        let share = sparse::prune(&mut thin, method)?;
        let corners = (0..rows).step_by(4).flat_map(|top| (0..cols).step_by(4).map(move |left| (top, left)));
        let most: f64 = corners.map(|(top, left)| most_kept(&given, top, left, method)).sum();
        let all: f64 = pool[..rows * cols].iter().map(|value| f64::from(value.abs())).sum();
        prop_assert_eq!(share, if all > 0.0 { most / all } else { 1.0 });
        prop_assert!(bits(&thin).iter().zip(bits(&given)).all(|(now, before)| [0, before].contains(now)));
        prop_assert!(method == Pruning::Strip || sparse::check(&thin.clone().transposed()).is_ok());
        prop_assert_eq!(bits(&sparse::expand(&sparse::compress(&thin)?)?), bits(&thin));
    }
}
