//! What a benchmark reports.

use crate::numeric::ElementType;
use crate::ops::gemm::problem::Problem;
use crate::runtime::Device;

/// The result of timing one problem.
#[derive(Clone, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct Measurement {
    /// The shape's name.
    pub name: String,
    /// M.
    pub m: usize,
    /// N.
    pub n: usize,
    /// K.
    pub k: usize,
    /// Of a grouped product, whose M is the rows of them all.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub groups: Option<usize>,
    /// The type of A and B.
    pub dtype: ElementType,
    /// The format of B, if that is quantised.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub weights: Option<String>,
    /// Our kernel.
    pub kernel: String,
    /// Our speed, in 10^12 operations a second.
    pub tflops: f64,
    /// The peer's, if it was asked for and takes the problem.
    pub peer_tflops: Option<f64>,
    /// Our time.
    pub microseconds: f64,
    /// The peer's.
    pub peer_microseconds: Option<f64>,
    /// Our speed over the peer's.
    pub ratio: Option<f64>,
    /// Always true: a wrong result is an error, and is never timed.
    pub verified: bool,
    /// The device, and what it is.
    pub device: String,
    /// The median clock of the GPU's cores under this load, where it can be read.
    pub clock_mhz: Option<u32>,
    /// On `cpu`, the peer that was fastest; for a grouped product, what the peer did.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub peer: Option<String>,
    /// On `cpu`, against a peer and for an M of up to 4, or groups of 16 rows on average: the time to read as
    /// many bytes as are used of B, over ours.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bandwidth_ratio: Option<f64>,
    /// With a 2:4 operand: our speed over the vendor's dense product of the same matrices.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dense_ratio: Option<f64>,
    /// On a GPU: the microseconds that the host spends to queue one run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub launch_us: Option<f64>,
    /// The same for the peer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub peer_launch_us: Option<f64>,
    /// On a GPU: our plan's workspace.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub workspace_bytes: Option<usize>,
    /// From [`measure_candidates`](super::measure_candidates): each kernel's time in a short race.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub candidates: Vec<Candidate>,
    /// The fastest of those, timed again beside ours and the peer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub best: Option<Candidate>,
}

/// A kernel that could have been chosen.
#[derive(Clone, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct Candidate {
    /// Its name.
    pub kernel: String,
    /// Its median time.
    pub microseconds: f64,
}

impl Candidate {
    pub(super) fn new(kernel: String, seconds: f64) -> Self {
        Self { kernel, microseconds: 1e6 * seconds }
    }
}

impl Measurement {
    pub(super) fn new(
        name: &str,
        (device, problem, workspace_bytes): (&Device, &Problem, usize),
        kernel: String,
        seconds: f64,
        peer_seconds: Option<f64>,
    ) -> Self {
        let shape = problem.shape();
        let tflops = |seconds: f64| problem.operations() / seconds.max(1e-9) / 1e12;
        Self {
            name: name.to_owned(),
            m: shape.m,
            n: shape.n,
            k: shape.k,
            groups: None,
            weights: None,
            dtype: problem.input_type(),
            kernel,
            tflops: tflops(seconds),
            peer_tflops: peer_seconds.map(tflops),
            microseconds: 1e6 * seconds,
            peer_microseconds: peer_seconds.map(|peer| 1e6 * peer),
            ratio: peer_seconds.map(|peer| peer / seconds),
            verified: true,
            device: device.to_string(),
            clock_mhz: None,
            peer: None,
            bandwidth_ratio: None,
            dense_ratio: None,
            candidates: Vec::new(),
            best: None,
            launch_us: None,
            peer_launch_us: None,
            workspace_bytes: device.is_gpu().then_some(workspace_bytes),
        }
    }
}
