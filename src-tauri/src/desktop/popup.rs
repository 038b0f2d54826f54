//! The pop-up's window. It is on screen only while a question waits, and only once the page has drawn it.

use std::time::Duration;

use assent_host::Failure;
use assent_host::api::{Answer, PopupCommand};
use tauri::utils::config::BackgroundThrottlingPolicy;
use tauri::{AppHandle, Manager, PhysicalPosition, PhysicalSize, WebviewWindow, WindowEvent};
use tokio::sync::mpsc;
use tokio::time::{Instant, timeout_at};

use crate::host_thread::HostThread;
use crate::{menu, notice, report, webview};

/// The label that the pop-up's capability names.
const LABEL: &str = "popup";
/// Questions come in bursts, so the webview outlives the last one by this much.
const KEPT_WARM: Duration = Duration::from_secs(30);
/// How long the main window has the processor to itself before the pop-up is made ready.
const WARM_UP_DELAY: Duration = Duration::from_secs(1);
/// A page that has not drawn a waiting question by then has crashed, and is replaced.
const LONGEST_LOAD: Duration = Duration::from_secs(30);
/// How often to check that a question on screen has the person's attention.
const ATTENTION_CHECK: Duration = Duration::from_secs(2);
/// After this long without an answer, the person is taken to be away.
const AWAY: Duration = Duration::from_secs(20);

/// The question that the page has drawn, and the room that it needs in device pixels.
#[derive(Clone, Copy)]
pub struct Drawn {
    id: u64,
    width: u32,
    height: u32,
}

/// What the window reacts to.
pub enum Message {
    QueueChanged,
    Drawn(Drawn),
    /// The person closed the window, which denies the question in it.
    Closed,
    /// The person asked to see the waiting question.
    Raise,
    /// While the main window is open, the pop-up is kept ready.
    MainWindow {
        open: bool,
    },
}

/// The address of the one task that owns the window.
pub struct Window(mpsc::UnboundedSender<Message>);

impl Window {
    /// Starts the task. It makes no webview until one is needed.
    pub fn start(app: &AppHandle) -> Self {
        let (sender, messages) = mpsc::unbounded_channel();
        let owner =
            Owner { app: app.clone(), window: None, phase: Phase::Idle, main_open: false, alarm: None };
        tauri::async_runtime::spawn(owner.run(messages));
        Self(sender)
    }

    /// Has the window shown, now that the page has drawn the question.
    pub async fn present(&self, id: u64, width: u32, height: u32) -> Result<(), Failure> {
        self.tell(Message::Drawn(Drawn { id, width, height }));
        Ok(())
    }

    /// Hands a message to the task.
    pub fn tell(&self, message: Message) {
        let _ = self.0.send(message);
    }
}

#[derive(Clone, Copy)]
enum Phase {
    Idle,
    /// A question waits and the page has not drawn it yet.
    Loading,
    Shown {
        id: u64,
        since: Instant,
    },
}

struct Owner {
    app: AppHandle,
    window: Option<WebviewWindow>,
    phase: Phase,
    main_open: bool,
    /// When `on_alarm` next has something to do in this phase.
    alarm: Option<Instant>,
}

impl Owner {
    async fn run(mut self, mut messages: mpsc::UnboundedReceiver<Message>) {
        loop {
            let next = match self.alarm {
                Some(alarm) => timeout_at(alarm, messages.recv()).await,
                None => Ok(messages.recv().await),
            };
            let done = match next {
                Ok(Some(message)) => self.on_message(message).await,
                Ok(None) => return,
                Err(_) => self.on_alarm(),
            };
            report("manage the pop-up's window", done);
        }
    }

    async fn on_message(&mut self, message: Message) -> tauri::Result<()> {
        let waiting = self.app.state::<HostThread>().host.waiting() > 0;
        match (message, self.phase) {
            (Message::QueueChanged, Phase::Idle) if waiting => self.load()?,
            (Message::QueueChanged, Phase::Loading | Phase::Shown { .. }) if !waiting => {
                self.enter(Phase::Idle, KEPT_WARM);
                self.window.as_ref().map_or(Ok(()), WebviewWindow::hide)?;
            }
            (Message::Drawn(drawn), _) if waiting => self.present(drawn)?,
            (Message::Closed, Phase::Shown { id, .. }) => {
                self.deny(id).await;
                // The person may have closed it because its page died, so the next question gets a fresh one.
                if self.app.state::<HostThread>().host.waiting() > 0 {
                    self.load()?;
                    self.window.as_ref().map_or(Ok(()), WebviewWindow::reload)?;
                }
            }
            (Message::Raise, Phase::Shown { .. }) => self.window.as_ref().map_or(Ok(()), raise)?,
            (Message::MainWindow { open }, phase) => {
                self.main_open = open;
                if let Phase::Idle = phase {
                    self.enter(phase, if open { WARM_UP_DELAY } else { Duration::ZERO });
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn on_alarm(&mut self) -> tauri::Result<()> {
        self.alarm = None;
        match self.phase {
            Phase::Idle if self.main_open => self.create(),
            Phase::Idle => self.window.take().map_or(Ok(()), |window| window.destroy()),
            Phase::Loading => {
                self.load()?;
                self.window.as_ref().map_or(Ok(()), WebviewWindow::reload)
            }
            Phase::Shown { since, .. } => {
                let focused = self.window.as_ref().map_or(Ok(false), WebviewWindow::is_focused)?;
                if focused && since.elapsed() < AWAY {
                    self.enter(self.phase, ATTENTION_CHECK);
                } else {
                    notice::show(
                        &self.app,
                        "A request is waiting",
                        "Nothing is sent until you answer in Assent.",
                    );
                }
                Ok(())
            }
        }
    }

    fn enter(&mut self, phase: Phase, alarm_in: Duration) {
        self.phase = phase;
        self.alarm = Some(Instant::now() + alarm_in);
    }

    fn load(&mut self) -> tauri::Result<()> {
        self.enter(Phase::Loading, LONGEST_LOAD);
        self.create()
    }

    fn create(&mut self) -> tauri::Result<()> {
        if self.window.is_some() {
            return Ok(());
        }
        let window = webview::builder(&self.app, LABEL, "popup.html")
            .title("Assent asks")
            .visible(false)
            .inner_size(520.0, 400.0)
            .min_inner_size(320.0, 140.0)
            .always_on_top(true)
            .visible_on_all_workspaces(true)
            .maximizable(false)
            .background_throttling(BackgroundThrottlingPolicy::Disabled)
            .build()?;
        report("zoom", window.set_zoom(menu::zoom()));
        let app = self.app.clone();
        window.on_window_event(move |event| {
            if let WindowEvent::CloseRequested { api, .. } = event {
                api.prevent_close();
                app.state::<Window>().tell(Message::Closed);
            }
        });
        self.window = Some(window);
        Ok(())
    }

    fn present(&mut self, drawn: Drawn) -> tauri::Result<()> {
        let Some(window) = self.window.clone() else { return Ok(()) };
        if let Phase::Shown { id, since } = &mut self.phase {
            if *id != drawn.id {
                (*id, *since) = (drawn.id, Instant::now());
            }
            return fit(&window, drawn, false);
        }
        self.enter(Phase::Shown { id: drawn.id, since: Instant::now() }, ATTENTION_CHECK);
        report("size the pop-up", fit(&window, drawn, true));
        raise(&window)
    }

    async fn deny(&self, id: u64) {
        let thread = self.app.state::<HostThread>();
        let popup = thread.popup.clone();
        let deny = PopupCommand::answer { id, answer: Answer::Deny { note: None } };
        report("deny the closed question", thread.run(async move { deny.run(&popup).await }).await);
    }
}

fn raise(window: &WebviewWindow) -> tauri::Result<()> {
    window.show()?;
    window.unminimize()?;
    window.set_focus()
}

/// Sizes the window to its content, within the screen. Once on screen it stays where the person put it.
fn fit(window: &WebviewWindow, drawn: Drawn, appearing: bool) -> tauri::Result<()> {
    let monitor = if appearing { window.primary_monitor()? } else { window.current_monitor()? };
    let Some(monitor) = monitor.or(window.available_monitors()?.into_iter().next()) else {
        return window.set_size(PhysicalSize::new(drawn.width, drawn.height));
    };
    let area = monitor.work_area();
    let margin = area.size.height / 12;
    let size =
        PhysicalSize::new(drawn.width.min(area.size.width), drawn.height.min(area.size.height - 2 * margin));
    window.set_size(size)?;
    let lowest = area.position.y.saturating_add_unsigned(area.size.height - margin - size.height);
    if appearing {
        let x = area.position.x.saturating_add_unsigned((area.size.width - size.width) / 2);
        let y = area.position.y.saturating_add_unsigned(2 * margin);
        return window.set_position(PhysicalPosition::new(x, y.min(lowest)));
    }
    let now = window.outer_position()?;
    if now.y > lowest { window.set_position(PhysicalPosition::new(now.x, lowest)) } else { Ok(()) }
}
