//! Runs a job for each test on a pool of threads, within the test's time limit.
//!
//! A job watches its own deadline while it waits for programs. It cannot while it is blocked in
//! the kernel, as `cat` is on a FIFO that nobody writes to, and a thread cannot be killed. So the
//! calling thread watches too: it abandons a worker that ignores its deadline, reports the test as
//! timed out, and starts another worker in its place.

use std::collections::BTreeMap;
use std::io;
use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, SyncSender};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::control::{Control, Stop, lock};
use crate::suite::Test;
use crate::unix::limits::workers_within_file_limit;
use crate::unix::orphans::Orphans;
use crate::unix::signals::is_interrupted;

/// How often the calling thread looks for stuck workers and orphans.
const TICK: Duration = Duration::from_millis(100);
/// How long a job may take to stop before it is abandoned.
const GRACE: Duration = Duration::from_secs(1);
/// As much as the main thread has. Only the part in use takes memory.
const STACK_BYTES: usize = 8 << 20;
/// How many results may wait for a slow caller.
const BACKLOG: usize = 64;

/// Runs a job, such as [`Test::run_with`], for many tests at once.
#[derive(Debug, Clone, Copy, Default)]
pub struct Scheduler {
    /// How many jobs run at once. `None` means one for each processor.
    pub jobs: Option<NonZeroUsize>,
    /// Delivers results in the order of the tests, and not as they finish.
    pub in_order: bool,
    /// Also kills the daemons that tests leave behind, on Linux. This makes the whole process adopt
    /// its orphaned descendants, so it is for programs that do nothing but run tests.
    pub kill_orphans: bool,
    /// Stops the whole run after this long, as if `finished` had broken it off.
    pub max_time: Option<Duration>,
}

/// Why a job gave no result.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Abort {
    /// It was blocked when this time limit ran out.
    #[error("timed out after {} s in a built-in command or a redirection", .0.as_secs_f64())]
    TimedOut(Duration),
    /// It was blocked when the run was stopped.
    #[error("interrupted")]
    Cancelled,
    /// It panicked with this message.
    #[error("lowerdeck panicked: {0}")]
    Panicked(String),
}

impl Scheduler {
    /// Starts `job` for each of `tests` in order, and passes the test's index and the result to
    /// `finished`, on the calling thread. Once `finished` breaks, running jobs are cancelled and
    /// nothing more is delivered. After an [interrupt](crate::catch_interrupts), no job starts.
    ///
    /// # Errors
    ///
    /// The system refuses to start a thread.
    pub fn run<T: Send + 'static>(
        &self,
        tests: &[Test],
        job: impl Fn(&Test, &Control) -> T + Send + Sync + 'static,
        mut finished: impl FnMut(usize, Result<T, Abort>) -> ControlFlow<()>,
    ) -> io::Result<()> {
        let mut orphans = self.kill_orphans.then(Orphans::adopt);
        let (results, receiver) = mpsc::sync_channel(BACKLOG);
        let pool = Arc::new(Pool {
            tests: tests.to_vec(),
            job: Box::new(job),
            queue: Mutex::default(),
            results,
        });
        let jobs = self
            .jobs
            .or_else(|| std::thread::available_parallelism().ok());
        let workers = workers_within_file_limit(jobs.map_or(1, NonZeroUsize::get).min(tests.len()));
        pool.add_workers(workers).inspect_err(|_| pool.close())?;

        let (mut received, mut delivered) = (0, 0);
        let started = Instant::now();
        let mut waiting = BTreeMap::new();
        while pool.expects_more_than(received) {
            let result = receiver.recv_timeout(TICK).ok();
            if let Some(orphans) = &mut orphans {
                let ended = result.as_ref().map(|(index, _)| tests[*index].name());
                orphans.kill(ended.as_deref(), || pool.running_tests());
            }
            let abandoned = pool.abandon_stuck().inspect_err(|_| pool.close())?;
            for (index, result) in result.into_iter().chain(abandoned) {
                let position = if self.in_order { index } else { received };
                received += 1;
                waiting.insert(position, (index, result));
            }
            while let Some((index, result)) = waiting.remove(&delivered) {
                delivered += 1;
                let is_wanted = !lock(&pool.queue).is_closed;
                if is_wanted && finished(index, result).is_break() {
                    pool.close();
                }
            }
            if self.max_time.is_some_and(|limit| started.elapsed() > limit) {
                pool.close();
            }
        }
        if let Some(orphans) = &mut orphans {
            orphans.kill(None, Vec::new);
        }
        Ok(())
    }
}

type Job<T> = dyn Fn(&Test, &Control) -> T + Send + Sync;
type Finished<T> = (usize, Result<T, Abort>);

/// What the workers and the calling thread share. A stuck worker may outlive the call, so this
/// borrows nothing.
struct Pool<T> {
    tests: Vec<Test>,
    job: Box<Job<T>>,
    queue: Mutex<Queue>,
    results: SyncSender<Finished<T>>,
}

#[derive(Default)]
struct Queue {
    /// The index of the first test that has not started.
    next: usize,
    is_closed: bool,
    /// By the test's index.
    running: BTreeMap<usize, Arc<Control>>,
}

impl<T: Send + 'static> Pool<T> {
    fn add_workers(self: &Arc<Self>, count: usize) -> io::Result<()> {
        // To rayon, zero threads means its default.
        if count > 0 {
            let threads = rayon::ThreadPoolBuilder::new()
                .num_threads(count)
                .stack_size(STACK_BYTES);
            let (pool, threads) = (self.clone(), threads.build().map_err(io::Error::other)?);
            threads.spawn_broadcast(move |_| pool.work());
        }
        Ok(())
    }

    fn work(&self) {
        while let Some((index, control)) = self.start_next() {
            let result = self.run_job(&self.tests[index], &control);
            if lock(&self.queue).running.remove(&index).is_none() {
                // This worker was abandoned, and another has taken its place.
                return;
            }
            _ = self.results.send((index, result));
        }
    }

    /// A fault of the runner or of the built-in FileCheck fails one test, and not the run.
    fn run_job(&self, test: &Test, control: &Control) -> Result<T, Abort> {
        let result = catch_unwind(AssertUnwindSafe(|| (self.job)(test, control)));
        control.end_processes();
        result.map_err(|panic| {
            let text = panic.downcast_ref::<String>().map(String::as_str);
            let text = text.or(panic.downcast_ref::<&str>().copied());
            Abort::Panicked(text.unwrap_or("no message").to_owned())
        })
    }

    fn can_start(&self, queue: &Queue) -> bool {
        queue.next < self.tests.len() && !queue.is_closed && !is_interrupted()
    }

    fn start_next(&self) -> Option<(usize, Arc<Control>)> {
        let mut queue = Some(lock(&self.queue)).filter(|queue| self.can_start(queue))?;
        let (index, control) = (queue.next, Arc::<Control>::default());
        control.start_clock(self.tests[index].config.timeout);
        queue.next += 1;
        queue.running.insert(index, control.clone());
        Some((index, control))
    }

    /// Whether more than `count` jobs have started or will.
    fn expects_more_than(&self, count: usize) -> bool {
        let queue = lock(&self.queue);
        queue.next > count || self.can_start(&queue)
    }

    fn close(&self) {
        let mut queue = lock(&self.queue);
        queue.is_closed = true;
        queue.running.values().for_each(|control| control.cancel());
    }

    fn running_tests(&self) -> Vec<String> {
        let name = |&index: &usize| self.tests[index].name();
        lock(&self.queue).running.keys().map(name).collect()
    }

    fn abandon_stuck(self: &Arc<Self>) -> io::Result<Vec<Finished<T>>> {
        let stuck: Vec<_> = lock(&self.queue)
            .running
            .extract_if(.., |_, control| control.overdue() > GRACE)
            .collect();
        self.add_workers(stuck.len())?;
        let abandon = |(index, control): (usize, Arc<Control>)| {
            let abort = match control.stop() {
                Some(Stop::Cancelled) => Abort::Cancelled,
                _ => Abort::TimedOut(self.tests[index].config.timeout),
            };
            // Should the worker wake up, it must not go on with the test.
            control.cancel();
            control.end_processes();
            (index, Err(abort))
        };
        Ok(stuck.into_iter().map(abandon).collect())
    }
}
