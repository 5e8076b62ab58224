//! What the lanes of a wave do together.

use std::slice;

use super::abi::{Operation, Request};
use super::lane::Lane;
use crate::catalogue::{Executor, Instruction, Operand};
use crate::target::Target;
use crate::toolchain::library::c_text;

/// What a lane did wrong.
pub(super) struct Fault {
    pub lane: usize,
    pub message: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stop {
    AtBarrier,
    Finished,
}

/// In the order of a request's inputs.
const INPUTS: [Operand; 5] = [Operand::A, Operand::B, Operand::C, Operand::ScaleA, Operand::ScaleB];

struct Prepared {
    executor: Executor,
    input_bytes: [usize; 5],
    output_bytes: usize,
}

/// Carries out waves' requests for one host thread.
pub(super) struct WaveUnit {
    wave_size: usize,
    instructions: Vec<(Instruction, Option<Prepared>)>,
}

impl WaveUnit {
    pub(super) fn new(target: Target) -> Self {
        let instructions = target.instructions().map(|instruction| (instruction, None)).collect();
        Self { wave_size: target.wave_size() as usize, instructions }
    }

    /// Runs a wave until it needs the rest of its block, or ends.
    pub(super) fn run(&mut self, lanes: &mut [Lane]) -> Result<Stop, Fault> {
        loop {
            lanes.iter_mut().for_each(Lane::advance);
            let Some(request) = self.common_request(lanes)? else { return Ok(Stop::Finished) };
            match request.what {
                Operation::BlockBarrier => return Ok(Stop::AtBarrier),
                Operation::WaveBarrier | Operation::Fail => {}
                Operation::Shuffle => shuffle(lanes),
                Operation::Ballot => ballot(lanes),
                Operation::Multiply => self.multiply(lanes, request.index as usize)?,
            }
        }
    }

    /// The request that all the lanes still in the kernel have reached.
    fn common_request(&self, lanes: &[Lane]) -> Result<Option<Request>, Fault> {
        let waiting =
            || lanes.iter().enumerate().filter_map(|(lane, it)| Some((lane, it.request()?)));
        let Some((first_lane, first)) = waiting().next() else { return Ok(None) };
        for (lane, request) in waiting() {
            if request.what == Operation::Fail {
                // SAFETY: `fail` in the prelude passes a C string.
                let message = unsafe { c_text(request.inputs[0].cast()) }.unwrap_or_default();
                return Err(Fault { lane, message });
            }
            if request.what != first.what
                || (request.what == Operation::Multiply && request.index != first.index)
            {
                let (own, other) = (self.describe(request), self.describe(first));
                let message = format!(
                    "it reached {own} while lane {first_lane} reached {other}; all the lanes of a wave must reach these together"
                );
                return Err(Fault { lane, message });
            }
        }
        Ok(Some(*first))
    }

    fn describe(&self, request: &Request) -> String {
        match request.what {
            Operation::Multiply => self.instructions[request.index as usize].0.name(),
            Operation::BlockBarrier => "a workgroup barrier".to_owned(),
            Operation::WaveBarrier => "a load, a store or a wave barrier".to_owned(),
            Operation::Shuffle => "a shuffle".to_owned(),
            Operation::Ballot => "a ballot".to_owned(),
            Operation::Fail => "a failure".to_owned(),
        }
    }

    fn multiply(&mut self, lanes: &[Lane], index: usize) -> Result<(), Fault> {
        let (instruction, prepared) = &mut self.instructions[index];
        let mut requests = [None; 64];
        for (lane, request) in requests.iter_mut().enumerate().take(self.wave_size) {
            *request = lanes.get(lane).and_then(Lane::request);
            if request.is_none() {
                let why = if lane < lanes.len() {
                    "has left the kernel"
                } else {
                    "is past the end of the block"
                };
                let message = format!(
                    "{} needs all {} lanes of the wave, but this one {why}",
                    instruction.name(),
                    self.wave_size
                );
                return Err(Fault { lane, message });
            }
        }
        let Prepared { executor, input_bytes, output_bytes } =
            prepared.get_or_insert_with(|| Prepared {
                executor: Executor::new(instruction),
                input_bytes: INPUTS
                    .map(|operand| instruction.registers(operand).map_or(0, |it| 4 * it.words())),
                output_bytes: 4 * instruction.d().words(),
            });
        let request = |lane: usize| requests[lane].expect("every lane was found above");
        let registers = |operand, lane| {
            let input = INPUTS.iter().position(|it| *it == operand).expect("D is not an input");
            // SAFETY: the wrappers pass the lane's registers of each operand that the instruction
            // has, and the lane is stopped.
            unsafe { slice::from_raw_parts(request(lane).inputs[input], input_bytes[input]) }
        };
        if let Some(lane) = executor.stray_copy(registers) {
            let message = format!(
                "{} needs the same A and B in every 16 lanes, but this lane's differ",
                instruction.name()
            );
            return Err(Fault { lane, message });
        }
        executor.multiply(registers);
        for lane in 0..self.wave_size {
            // SAFETY: as for the inputs, none of which is borrowed any more.
            executor.result(lane, unsafe {
                slice::from_raw_parts_mut(request(lane).output, *output_bytes)
            });
        }
        Ok(())
    }
}

/// A lane that has left offers zero.
fn shuffle(lanes: &mut [Lane]) {
    let mut offers = [0; 64];
    for (offer, lane) in offers.iter_mut().zip(&*lanes) {
        *offer = lane.request().map_or(0, |request| request.value);
    }
    for lane in lanes {
        if let Some(source) = lane.request().map(|request| request.index as usize) {
            lane.answer(offers[source]);
        }
    }
}

fn ballot(lanes: &mut [Lane]) {
    let vote =
        |(index, lane): (usize, &Lane)| lane.request().map_or(0, |request| request.value << index);
    let votes = lanes.iter().enumerate().map(vote).sum();
    lanes.iter_mut().for_each(|lane| lane.answer(votes));
}
