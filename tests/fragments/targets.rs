//! Target IDs, lists of them, and which build a device gets.

use wavemma::{Fp8Encoding, Target};

use crate::common::{assert_mentions, target};

fn list(text: &str) -> Vec<Target> {
    Target::parse_list(text).unwrap()
}

#[test]
fn a_mixed_list_reports_each_processors_own_matrix_cores() {
    let first = |target: Target| {
        target.instructions().next().map(|it| it.name()[..6].to_owned()).unwrap_or_default()
    };
    let found: Vec<String> =
        list("gfx906;gfx1030;gfx1103;gfx1151;gfx942").into_iter().map(first).collect();
    assert_eq!(found, ["", "", "v_wmma", "v_wmma", "v_mfma"]);
}

#[test]
fn nothing_is_inferred_from_a_prefix() {
    for name in ["gfx1179", "gfx1199", "gfx94", "sm_91", ""] {
        assert_mentions(&name.parse::<Target>().unwrap_err(), &["unknown target", "nearest"]);
    }
    assert_mentions(&"gfx924".parse::<Target>().unwrap_err(), &["gfx942"]);
}

#[test]
fn features_follow_the_compilers_rules() {
    for (text, words) in [
        ("gfx1100:xnack+", "no features"),
        ("gfx942:xnack", "xnack+ or xnack-"),
        ("gfx942:xnack+:xnack-", "once"),
        ("gfx942:foo+", "sramecc and xnack"),
        ("gfx942:wave32", "64"),
    ] {
        assert_mentions(&text.parse::<Target>().unwrap_err(), &[words]);
    }
    assert_mentions(&Target::parse_list("gfx942;gfx942:xnack+").unwrap_err(), &["same features"]);
    assert_eq!(list("GFX942:xnack+, gfx942:xnack-  gfx942:xnack+;").len(), 2);
}

#[test]
fn a_device_gets_its_own_build_else_its_generic_one() {
    let built = list("gfx9-4-generic;gfx10-3-generic;gfx11-generic;gfx12-generic;gfx1100");
    assert_eq!(target("gfx1152").select(&built).unwrap(), target("gfx11-generic"));
    assert_eq!(target("gfx1100").select(&built).unwrap(), target("gfx1100"));
    assert_mentions(
        &target("gfx90a").select(&built).unwrap_err(),
        &["gfx90a", "gfx9-4-generic", "gfx12-generic"],
    );
    assert_eq!(target("sm_86").select(&list("sm_75 sm_80 sm_89 sm_90a")).unwrap(), target("sm_80"));
    assert!(target("sm_100").select(&list("sm_90a")).is_err());
}

#[test]
fn a_device_refuses_a_build_for_the_other_setting_of_a_feature() {
    let device = target("gfx942:sramecc+:xnack-");
    for build in ["gfx942", "gfx942:xnack-", "gfx942:xnack-:sramecc+"] {
        assert_eq!(device.select(&[target(build)]).unwrap(), target(build));
    }
    assert_mentions(&device.select(&[target("gfx942:xnack+")]).unwrap_err(), &["setting of xnack"]);
}

#[test]
fn each_target_has_its_own_fp8() {
    use Fp8Encoding::{Fnuz, Ocp};
    let found = ["gfx942", "gfx950", "gfx1201", "sm_90", "gfx1100", "gfx9-4-generic", "sm_80"]
        .map(|name| target(name).fp8());
    assert_eq!(found, [Some(Fnuz), Some(Ocp), Some(Ocp), Some(Ocp), None, None, None]);
}
