//! Kernel sets and registries.

use serde_json::json;
use wavemma::dispatch::PipelineKind::*;
use wavemma::dispatch::SchedulerKind::*;
use wavemma::dispatch::{
    ANY, Algorithm, EpilogueKind, Instance, KernelSet, Priority, Registry, Signature,
};
use wavemma::{Activation, ElementType};

use crate::SMALL;
use crate::common::{assert_mentions, target};

const FP16: Signature = Signature::new(ElementType::F16);
const USUAL: &str = "fp16_rcr_compv3_cshuffle_intrawave_False_False_False_False";

/// The identifiers, and the changes.
fn declared(set: KernelSet, algorithm: Algorithm) -> wavemma::Result<[Vec<String>; 2]> {
    let set = set.add(FP16, algorithm)?;
    let changes = set.changes().iter().map(ToString::to_string).collect();
    Ok([set.kernels().iter().map(Instance::identifier).collect(), changes])
}

fn lenient() -> KernelSet {
    KernelSet::new("mine")
}

fn whole() -> Algorithm {
    let words =
        Algorithm::new().pipeline(CompV3).scheduler(Intrawave).epilogue(EpilogueKind::CShuffle);
    words.tile(64, 64, 32).wave(2, 2, 1).warp(16, 16, 32).pad(false, false, false)
}

#[test]
fn what_is_omitted_is_filled_in_to_suit_the_target_and_the_tile() {
    let partial = Algorithm::new().tile(128, 128, 64).pipeline(CompV3).scheduler(Intrawave);
    assert_eq!(
        declared(lenient().strict(true), partial).unwrap(),
        [
            [format!("{USUAL}_128x128x64_2x2x1_32x32x16")],
            ["[AUTOFILL] wave=2x2x1, warp=32x32x16, epilogue=cshuffle, pad=none".to_owned()]
        ]
    );
    let identifiers = |set, algorithm| declared(set, algorithm).unwrap()[0].clone();
    assert_eq!(
        identifiers(lenient().target(target("gfx1201")), partial),
        [format!("{USUAL}_128x128x64_2x4x1_16x16x16")]
    );
    assert_eq!(
        identifiers(lenient(), partial.tile(32, 32, 32)),
        [format!("{USUAL}_32x32x32_2x2x1_16x16x32")]
    );
}

#[test]
fn what_is_invalid_is_corrected_and_reported_or_in_a_strict_set_refused() {
    assert_eq!(
        declared(lenient().strict(true), whole()).unwrap(),
        [vec![SMALL[5..].to_owned()], vec![]]
    );
    let wrong = whole().wave(1, 1, 1).scheduler(Interwave);
    let [identifiers, changes] = declared(lenient(), wrong).unwrap();
    assert_eq!(identifiers, [&SMALL[5..]]);
    assert_eq!(
        changes,
        [
            "[AUTOCORRECT] wave 1x1x1 -> 2x2x1 (invalid for gfx942)",
            "[AUTOCORRECT] scheduler interwave -> intrawave (invalid with compv3)"
        ]
    );
    assert_mentions(
        &declared(lenient().strict(true), wrong).unwrap_err(),
        &["`mine`", "1x1x1", "interwave"],
    );
    assert_mentions(
        &declared(lenient(), whole().tile(512, 512, 64)).unwrap_err(),
        &["shared memory"],
    );
    assert_mentions(&declared(lenient(), whole().wave(ANY, 3, 1)).unwrap_err(), &["wildcard"]);
    assert_mentions(
        &declared(lenient().target(target("gfx1030")), whole()).unwrap_err(),
        &["no matrix instruction"],
    );
}

#[test]
fn a_wildcard_stands_for_every_choice_that_fits() {
    let count = |algorithm| declared(lenient().strict(true), algorithm).unwrap()[0].len();
    assert_eq!(count(whole().wave(ANY, ANY, 1)), 3);
    assert_eq!(count(whole().warp(ANY, ANY, 16)), 2, "a side of 64 is too long for two waves");
    assert_eq!(count(whole().any_pipeline().any_scheduler().any_epilogue()), 8);
    assert_eq!(count(whole().any_pipeline().scheduler(Interwave)), 1);
    let [one, three] = [whole(), whole().any_pipeline()].map(|it| lenient().add(FP16, it).unwrap());
    assert_eq!(one.merge(three).kernels().len(), 3);
}

#[test]
fn only_a_higher_priority_replaces_a_kernel() {
    let [first, second] =
        ["gfx942", "gfx950"].map(|name| Instance::parse(SMALL, target(name)).unwrap());
    let registry = Registry::new("mine");
    let offers = [(first, Priority::Normal), (second, Priority::Normal), (second, Priority::Low)];
    assert_eq!(
        offers.map(|(kernel, priority)| registry.register(kernel, priority)),
        [true, false, false]
    );
    assert_eq!(registry.get(&SMALL[5..]), Some(first));
    assert!(registry.register(second, Priority::High));
    assert_eq!(registry.kernels(), [second]);
    registry.clear();
    assert!(registry.is_empty());
}

#[test]
fn a_registry_is_exported_in_composable_kernels_format() {
    let fused = Signature::new(ElementType::E4M3Fnuz).bias(true).activation(Activation::Relu);
    let set = lenient()
        .add(FP16, whole().any_pipeline())
        .unwrap()
        .add(fused, whole().split_k(2))
        .unwrap();
    let registry = Registry::new("a \"quoted\" name");
    assert_eq!(registry.register_all(set.kernels(), Priority::Normal), 4);
    let exported: serde_json::Value = serde_json::from_str(&registry.to_json()).unwrap();
    for (place, expected) in [
        ("/metadata/registry_name", json!(registry.name())),
        ("/metadata/export_version", json!("1.0.0")),
        ("/metadata/total_kernels", json!(4)),
        ("/statistics/by_datatype", json!({ "fp16_fp16_fp16": 3, "fp8_fp8_fp16": 1 })),
        ("/statistics/by_pipeline", json!({ "mem": 1, "compv3": 2, "compv4": 1 })),
        ("/kernels/2/algorithm/double_buffer", json!(true)),
        (
            "/kernels/3/identifier",
            json!(SMALL[5..].replace("fp16", "fp8") + "_splitk2_bias_relu_d1"),
        ),
        ("/kernels/3/signature/layout_b", json!("col_major")),
        ("/kernels/3/algorithm/warp_tile_shape", json!({ "m": 16, "n": 16, "k": 32 })),
        ("/kernels/3/algorithm/block_size", json!(256)),
        ("/kernels/3/signature/structured_sparsity", json!(false)),
    ] {
        assert_eq!(exported.pointer(place), Some(&expected), "{place}");
    }
}

#[test]
fn a_sparse_kernel_is_exported_as_one() {
    let problem = wavemma::Problem::new(wavemma::Shape::new(256, 256, 256), ElementType::F16);
    let (registry, device) = (Registry::new("sparse"), crate::common::emulator("gfx942"));
    registry.register_built_in(&device, &problem.sparse(wavemma::sparse::Operand::A)).unwrap();
    let exported: serde_json::Value = serde_json::from_str(&registry.to_json()).unwrap();
    assert_eq!(exported["kernels"][0]["signature"]["structured_sparsity"], true);
}
