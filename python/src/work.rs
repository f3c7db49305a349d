//! Long work, on threads of its own and without the GIL.
//!
//! All Python code runs on the caller's thread, which waits for the workers' requests. So Ctrl-C
//! and debuggers work inside a user's algorithm, and that need not be thread-safe.

use std::panic::resume_unwind;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, TryRecvError};
use std::thread;
use std::time::{Duration, Instant};

use pyo3::prelude::*;
use strsaga::experiment::Stop;

use crate::error;

/// How often an idle caller looks for Ctrl-C.
const POLL: Duration = Duration::from_millis(20);
/// Waking a thread takes longer than a short tick, so one stays awake for this long.
const WAKEFUL: Duration = Duration::from_micros(200);
/// After an exception, workers that are busy for longer than this are left to end by themselves.
const PATIENCE: Duration = Duration::from_secs(1);

type Task = Box<dyn FnOnce(Python) -> PyResult<()> + Send>;

enum Request {
    Run(Task),
    Finish,
}

/// The workers' way to the caller's thread.
#[derive(Clone)]
pub struct Caller {
    requests: Sender<Request>,
    pub stop: Stop,
}

impl Caller {
    /// Has `task` run there. It gives nothing if that or an earlier task raised an exception, and
    /// the stop has then been requested.
    pub fn call<T: Send + 'static>(
        &self,
        task: impl FnOnce(Python) -> PyResult<T> + Send + 'static,
    ) -> Option<T> {
        let (reply, answer) = mpsc::sync_channel(1);
        let task = move |py: Python| task(py).map(|value| drop(reply.send(value)));
        let sent = self.requests.send(Request::Run(Box::new(task))).ok();
        let value = sent.and_then(|()| receive(&answer, Duration::MAX).ok());
        value.is_none().then(|| self.stop.request());
        value
    }
}

/// Tells the caller that the work has ended, even by a panic.
struct Finisher(Sender<Request>);

impl Drop for Finisher {
    fn drop(&mut self) {
        let _ = self.0.send(Request::Finish);
    }
}

/// Runs `job` on a new pool of `threads`, or of one for each core. The global pool would not
/// survive the `fork` of `multiprocessing`.
pub fn run<T: Send + 'static>(
    py: Python,
    threads: Option<usize>,
    job: impl FnOnce(&Caller) -> PyResult<T> + Send + 'static,
) -> PyResult<T> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.unwrap_or(0)).build();
    let pool =
        pool.map_err(|it| error::system(format!("cannot start threads: {it}; use fewer")))?;
    let ((requests, mut inbox), stop) = (mpsc::channel(), Stop::default());
    let caller = Caller { requests, stop: stop.clone() };
    let worker = thread::Builder::new().spawn(move || {
        let _finisher = Finisher(caller.requests.clone());
        pool.install(|| job(&caller))
    })?;
    if let Err(exception) = serve(py, &mut inbox) {
        stop.request();
        drop(inbox);
        let since = Instant::now();
        py.detach(|| {
            while !worker.is_finished() && since.elapsed() < PATIENCE {
                thread::sleep(Duration::from_millis(1));
            }
        });
        return Err(exception);
    }
    py.detach(|| worker.join()).unwrap_or_else(|panic| resume_unwind(panic))
}

fn serve(py: Python, inbox: &mut Receiver<Request>) -> PyResult<()> {
    loop {
        py.check_signals()?;
        let inbox = &mut *inbox;
        match py.detach(move || receive(inbox, POLL)) {
            Ok(Request::Run(task)) => task(py)?,
            Ok(Request::Finish) | Err(RecvTimeoutError::Disconnected) => return Ok(()),
            Err(RecvTimeoutError::Timeout) => {}
        }
    }
}

fn receive<T>(channel: &Receiver<T>, timeout: Duration) -> Result<T, RecvTimeoutError> {
    let since = Instant::now();
    while since.elapsed() < WAKEFUL {
        match channel.try_recv() {
            Ok(message) => return Ok(message),
            Err(TryRecvError::Empty) => thread::yield_now(),
            Err(TryRecvError::Disconnected) => break,
        }
    }
    channel.recv_timeout(timeout)
}
