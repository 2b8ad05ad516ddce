"""What the server stored, and what the page really played."""

from sqlalchemy import select, update

from antiphon.audio.checks import huggins_trial
from antiphon.storage.tables import judgements, participants, steps
from antiphon.studies.collected.answers import responses
from antiphon.studies.collected.judgements import OF_ITS_STEP

EARS = """
window.contexts = [];
window.played = [];
window.loudest = 0;
const Context = AudioContext;
window.AudioContext = class extends Context {
  constructor(options) {
    super({ ...options, sampleRate: window.deviceRate });
    contexts.push(this);
  }
};
const { connect } = AudioNode.prototype;
AudioNode.prototype.connect = function (target) {
  this.context.ear ??= new AnalyserNode(this.context, { fftSize: 32768 });
  if (target instanceof AudioDestinationNode) connect.call(this, this.context.ear);
  return connect.call(this, target);
};
const { start, stop } = AudioBufferSourceNode.prototype;
const level = (samples) => Math.sqrt(samples.reduce((sum, each) => sum + each * each, 0) / samples.length);
AudioBufferSourceNode.prototype.start = function (when, ...rest) {
  const [left, right] = [0, 1].map((channel) => level(this.buffer.getChannelData(channel)));
  played.push((this.record = { start: when, end: when + this.buffer.duration, left, right }));
  this.addEventListener("ended", () => {
    const samples = new Float32Array(32768);
    this.context.ear.getFloatTimeDomainData(samples);
    window.loudest = Math.max(window.loudest, level(samples));
  });
  start.call(this, when, ...rest);
};
AudioBufferSourceNode.prototype.stop = function (when) {
  this.record.end = Math.min(this.record.end, when);
  stop.call(this, when);
};
"""
"""Records each sound's times and levels in `played`, and the level that reached the output in `loudest`."""


def with_ears(page, rate=None):
    page.add_init_script(f"window.deviceRate = {rate or 'undefined'}; (() => {{ {EARS} }})()")
    return page


def stored_steps(site, kind="compare"):
    """Each with its judgement, if it has one."""
    answered = select(steps, *judgements.c["dimension", "item_a", "item_b", "grade", "reason", "correct"])
    answered = answered.outerjoin(judgements, OF_ITS_STEP).where(
        steps.c.kind == kind, steps.c.answered_at.is_not(None)
    )
    with site.database.read() as connection:
        return connection.execute(answered.order_by(steps.c.id)).all()


def people(site):
    with site.database.read() as connection:
        return connection.execute(select(participants).order_by(participants.c.id)).all()


def found_out(site):
    return {response.name: response.value for _, response in responses(site, participants.c.id > 0)}


def content_in_hand(site):
    """What only the server knows of the newest step."""
    with site.database.read() as connection:
        return connection.execute(select(steps.c.content).order_by(steps.c.id.desc())).scalar()


def huggins_answers(site):
    return [huggins_trial(seed, -23).answer + 1 for seed in content_in_hand(site)["seeds"]]


def let_time_pass(site, seconds):
    with site.database.write() as connection:
        connection.execute(update(steps).values(issued_at=steps.c.issued_at - seconds))
