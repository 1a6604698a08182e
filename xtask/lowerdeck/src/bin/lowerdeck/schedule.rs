//! Runs tests on worker threads, and brings their outcomes to the calling thread.

use std::io;
use std::ops::ControlFlow;
use std::sync::mpsc::{self, SyncSender};
use std::sync::{Arc, Mutex, MutexGuard};
use std::thread::{self, JoinHandle, ThreadId};
use std::time::{Duration, Instant};

use lowerdeck::{Control, Outcome, Stop, Test, Verdict};

use crate::strays::Strays;

const TICK: Duration = Duration::from_millis(100);
/// How long a test may take to stop, before it is given up together with its thread.
const GRACE: Duration = Duration::from_secs(1);
/// As much as the main thread has. Only the part in use takes memory.
const STACK_BYTES: usize = 8 << 20;

/// How many outcomes may wait for a slow reader of the output.
const BACKLOG: usize = 64;

struct Running {
    index: usize,
    worker: ThreadId,
    control: Arc<Control>,
    started: Instant,
    told_to_stop: Option<Instant>,
}

#[derive(Default)]
struct Queue {
    /// The index of the first test that has not started.
    next: usize,
    is_closed: bool,
    running: Vec<Running>,
    /// Those that have not been given up.
    workers: Vec<JoinHandle<()>>,
}

#[derive(Clone)]
struct Pool {
    tests: Arc<[Test]>,
    queue: Arc<Mutex<Queue>>,
    outcomes: SyncSender<(usize, Outcome)>,
}

/// Runs `tests` in order, `jobs` at a time, and passes each outcome to `finished` with the test's
/// index. Once that breaks off, or the program is interrupted, no further test starts.
pub(crate) fn run(
    tests: &Arc<[Test]>,
    jobs: usize,
    mut finished: impl FnMut(usize, Outcome) -> ControlFlow<()>,
) -> io::Result<()> {
    let mut strays = Strays::adopt();
    let (sender, receiver) = mpsc::sync_channel(BACKLOG);
    let pool = Pool {
        tests: tests.clone(),
        queue: Arc::default(),
        outcomes: sender,
    };
    (0..jobs.min(tests.len()))
        .try_for_each(|_| pool.add_worker())
        .inspect_err(|_| pool.close())?;

    let mut accounted = 0;
    while pool.has_more_than(accounted) {
        let received = receiver.recv_timeout(TICK).ok();
        if received.is_none() {
            strays.sweep(None, || pool.running_tests());
        }
        for (index, outcome) in received.into_iter().chain(pool.give_up_stuck_tests()?) {
            accounted += 1;
            strays.sweep(Some(&tests[index]), || pool.running_tests());
            let is_wanted = !pool.queue().is_closed;
            if is_wanted && finished(index, outcome).is_break() {
                pool.close();
            }
        }
    }
    // Workers remove their temporary folders as they end.
    let workers = std::mem::take(&mut pool.queue().workers);
    workers.into_iter().for_each(|worker| _ = worker.join());
    strays.sweep(None, Vec::new);
    Ok(())
}

impl Pool {
    fn queue(&self) -> MutexGuard<'_, Queue> {
        self.queue.lock().expect("no holder panics")
    }

    fn add_worker(&self) -> io::Result<()> {
        let pool = self.clone();
        let worker = thread::Builder::new()
            .stack_size(STACK_BYTES)
            .spawn(move || pool.work())?;
        self.queue().workers.push(worker);
        Ok(())
    }

    fn work(&self) {
        let control = Arc::<Control>::default();
        while let Some(index) = self.start_next(&control) {
            let outcome = self.tests[index].run_with(&control);
            let was_given_up = self
                .queue()
                .running
                .extract_if(.., |running| running.index == index)
                .count()
                == 0;
            if was_given_up || self.outcomes.send((index, outcome)).is_err() {
                return;
            }
        }
    }

    fn can_start(&self, queue: &Queue) -> bool {
        queue.next < self.tests.len() && !queue.is_closed && !lowerdeck::is_interrupted()
    }

    fn start_next(&self, control: &Arc<Control>) -> Option<usize> {
        let mut queue = Some(self.queue()).filter(|queue| self.can_start(queue))?;
        let index = queue.next;
        queue.next += 1;
        queue.running.push(Running {
            index,
            worker: thread::current().id(),
            control: control.clone(),
            started: Instant::now(),
            told_to_stop: None,
        });
        Some(index)
    }

    /// Whether more than `count` tests have started or will.
    fn has_more_than(&self, count: usize) -> bool {
        let queue = self.queue();
        queue.next > count || self.can_start(&queue)
    }

    fn close(&self) {
        let mut queue = self.queue();
        queue.is_closed = true;
        queue
            .running
            .iter()
            .for_each(|running| running.control.cancel());
    }

    fn running_tests(&self) -> Vec<String> {
        self.queue()
            .running
            .iter()
            .map(|running| self.tests[running.index].name())
            .collect()
    }

    /// A built-in command can block for ever, on a FIFO for one, and a thread cannot be killed.
    fn give_up_stuck_tests(&self) -> io::Result<Vec<(usize, Outcome)>> {
        let is_stuck = |running: &mut Running| {
            running.told_to_stop = running
                .control
                .stop()
                .map(|_| running.told_to_stop.unwrap_or_else(Instant::now));
            running
                .told_to_stop
                .is_some_and(|time| time.elapsed() > GRACE)
        };
        let stuck: Vec<_> = self.queue().running.extract_if(.., is_stuck).collect();
        let give_up = |running: Running| {
            running.control.end_processes();
            self.queue()
                .workers
                .retain(|worker| worker.thread().id() != running.worker);
            self.add_worker()?;
            let mut outcome = match running.control.stop() {
                Some(Stop::Cancelled) => Outcome::new(Verdict::Skipped),
                _ => Outcome::with_message(
                    Verdict::Timeout,
                    "timed out in a built-in command or a redirection",
                ),
            };
            outcome.elapsed = running.started.elapsed();
            Ok((running.index, outcome))
        };
        stuck.into_iter().map(give_up).collect()
    }
}
