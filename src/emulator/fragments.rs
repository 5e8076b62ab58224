//! The checks of what a kernel does with fragments.

use super::Check;
use super::abi::{Operation, Request};
use super::cluster::Cluster;
use super::faults::Fault;
use super::order::At;
use super::wave::{first_lanes, lanes_in};
use crate::toolchain::element_of_kind;
use crate::toolchain::library::c_text;

impl Cluster<'_> {
    /// Takes note of what `device/include/wavemma/detail/checks.hpp` reports.
    pub(super) fn note_fragment(&mut self, at: At, request: &Request) {
        let (value, mask) = (request.value, request.mask);
        match request.what {
            Operation::Misuse if request.index == 0 => {
                let [x, y, _] = self.grid.threads;
                self.complain(Check::FragmentArguments, at, |_| format!(
                    "this cooperative fragment is shared by a block of {value} x {mask} threads, but the launch has {x} x {y}, so part of its tile is never moved. Launch the block that its scheduler names"
                ));
                self.has_holes = true;
            }
            Operation::Misuse => self.complain(Check::FragmentArguments, at, |_| format!(
                "the store's stride is {value} elements, but its rows or columns have {mask}, so they overwrite each other. Give the matrix's leading dimension"
            )),
            Operation::Unset => {
                // One lane's data may look like the pattern by chance.
                self.waves[at.wave].unset |= 1 << at.lane;
                if self.waves[at.wave].unset == first_lanes(self.wave_size) {
                    // SAFETY: the header passes a C string.
                    let name = unsafe { c_text(request.details.cast()) }.unwrap_or_default();
                    self.complain_of_unset(At { lane: 0, ..at }, at, &name);
                }
            }
            Operation::LooksUnset => self.data_looks_unset = true,
            _ if at.lane != 0 || self.costs.is_none() => {}
            _ => {
                let (site, types) = (self.site(at), [value, mask].map(|it| element_of_kind(it as usize)));
                if let (Some(costs), [Some(a), Some(b)]) = (&mut self.costs, types) {
                    costs.fallback(site, a, b);
                }
            }
        }
    }

    /// `blamed` is named, at the place where `stopped` is.
    pub(super) fn complain_of_unset(&mut self, blamed: At, stopped: At, name: &str) {
        let site = self.site(stopped);
        if !self.data_looks_unset && self.looks_for(Check::UnsetFragments, [site; 2]) {
            let message = format!(
                "{name} is used and was never set, so on a GPU it holds garbage. Zero it with fill_fragment, or load it, first"
            );
            self.report(Some(Check::UnsetFragments), Fault { at: blamed, site, message }, None);
        }
    }

    /// `lanes` have met at a fragment's load or store, each with its pointer and stride.
    pub(super) fn compare_arguments(&mut self, wave: usize, lanes: u64) {
        let given = |lane| {
            let request = self.request(At { wave, lane });
            (request.value as usize, request.details as usize)
        };
        let first = lanes.trailing_zeros() as usize;
        let Some(lane) = lanes_in(lanes).find(|lane| given(*lane) != given(first)) else { return };
        let (theirs, own) = (given(first), given(lane));
        self.complain(Check::FragmentArguments, At { wave, lane }, |cluster| {
            let difference = match own.0 == theirs.0 {
                true => format!("strides: {}, and lane {first} has {}", own.1, theirs.1),
                false => {
                    let [own, theirs] = [own.0, theirs.0].map(|it| cluster.memory.describe(it));
                    format!("pointers: {own}; lane {first} has {theirs}")
                }
            };
            let (target, size) = (cluster.function.target, cluster.wave_size);
            format!(
                "the lanes of a wave give one fragment call different {difference}. All must give the same. On {target} a wave has {size} lanes: find its index with warpSize"
            )
        });
        self.has_holes = true;
    }
}
