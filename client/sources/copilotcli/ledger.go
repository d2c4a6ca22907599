package copilotcli

import (
	"cmp"
	"slices"
	"time"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/logparse/extract"
	"github.com/chronicle/chronicle/internal/logparse/rawjson"
)

// A ledger attributes usage to turns. A log states it in up to four overlapping ways: a record for each
// call, output tokens on each message, a running cost after each reply, and totals at each exit.
// The ledger notes who worked when, and divides each total among the work that it covers.
//
// Give it every event, close it, and then bill the turns in order.
type ledger struct {
	stints []*stint
	// ended is true if the last stint takes no more work.
	ended bool
	// The first stint that no shutdown has covered, and the first of the process that is running.
	unsettled, run int

	model    string
	copied   bool
	recorded bool
	// cumulative is true if there are signs that shutdowns include earlier runs.
	cumulative bool
	previous   map[string]modelTotal

	nanoAIU, premium meter
}

// A stint is the part of a turn between two statements of usage.
type stint struct {
	turn       int
	time       time.Time
	shares     []*share
	toolTokens int64
}

// A share is one model's part in a stint.
type share struct {
	shareKey
	time time.Time
	// guessed is true if the model is the session's selection, and no event named it.
	guessed bool
	// messages counts replies, and silent those of them that state no output tokens.
	messages, silent int64
	output           int64

	usage    chroniclev1.Usage
	basis    chroniclev1.UsageBasis
	requests int64
	cost     [currencies]costShare
}

type shareKey struct {
	model                  string
	bySubagent, compaction bool
	// recorded is true if the share stands for calls that the turn already has from their records.
	recorded bool
}

// maxShares bounds the shares of a stint. Work past it is counted with the last.
const maxShares = 32

func (l *ledger) add(e *event) {
	switch string(e.kind) {
	case "session.start", "session.resume":
		l.cumulative = l.cumulative || keepsRunningTotals(extract.Label(e.data.Get("copilotVersion")))
		l.selectModel(e.data.Get("selectedModel"))
		l.startRun()
	case "session.model_change":
		if !e.bySubagent() {
			l.selectModel(e.data.Get("newModel"))
		}
	case "session.auto_mode_resolved":
		l.selectModel(e.data.Get("chosenModel"))
	case "user.message":
		if e.prompt == "" {
			return
		}
		if l.copied && !e.copied { // a fork's process starts where its copies end
			l.startRun()
		}
		l.copied = e.copied
		l.stint(e)
	case "assistant.message":
		l.addMessage(e)
	case "tool.execution_complete":
		l.confirmModel(e)
	case "session.usage_record":
		l.addRecord(e)
	case "session.compaction_complete":
		l.addCompaction(e)
	case "session.usage_checkpoint":
		l.addCheckpoint(e)
	case "session.shutdown":
		l.addShutdown(e)
	case "result":
		if len(l.stints) > 0 && !l.premium.live {
			l.premium.read(micro(extract.Requests(e.usage.Get("premiumRequests"))), len(l.stints))
		}
	}
}

func (l *ledger) selectModel(id rawjson.Value) {
	if id.IsString() {
		l.model = extract.Model(extract.Label(id))
	}
}

func (l *ledger) startRun() {
	l.run, l.ended = len(l.stints), true
	l.nanoAIU.live, l.premium.live = false, false
}

// stint returns the stint that an event falls in.
func (l *ledger) stint(e *event) *stint {
	if n := len(l.stints); n == 0 || l.ended || l.stints[n-1].turn != e.turn {
		l.stints, l.ended = append(l.stints, &stint{turn: e.turn, time: e.time}), false
	}
	return l.stints[len(l.stints)-1]
}

func (s *stint) share(key shareKey, at time.Time) *share {
	for i, sh := range s.shares {
		if sh.shareKey == key || i == maxShares-1 {
			return sh
		}
	}
	s.shares = append(s.shares, &share{shareKey: key, time: at})
	return s.shares[len(s.shares)-1]
}

func (s *stint) recorded() bool {
	return slices.ContainsFunc(s.shares, func(sh *share) bool { return sh.recorded })
}

func (l *ledger) addMessage(e *event) {
	s := l.stint(e)
	if s.recorded() {
		return
	}
	named := extract.Model(extract.Label(e.data.Get("model")))
	sh := s.share(shareKey{model: cmp.Or(named, l.model), bySubagent: e.bySubagent()}, e.time)
	sh.guessed = named == "" && (sh.guessed || sh.messages == 0)
	sh.messages++
	if output := extract.Tokens(e.data.Get("outputTokens")); output != nil {
		sh.output += *output
	} else {
		sh.silent++
	}
}

// confirmModel serves versions that name the model on a tool's completion and not on the message.
func (l *ledger) confirmModel(e *event) {
	id := e.data.Get("model")
	if id == nil || l.recorded || len(l.stints) == 0 {
		return
	}
	model, bySubagent := extract.Model(extract.Label(id)), e.bySubagent()
	if model == "" {
		return
	}
	for _, sh := range slices.Backward(l.stints[len(l.stints)-1].shares) {
		if sh.guessed && sh.bySubagent == bySubagent {
			sh.model = model
			break
		}
	}
	if !bySubagent {
		l.model = model
	}
}

func (l *ledger) addRecord(e *event) {
	l.recorded, l.cumulative = true, true
	s, call := l.stint(e), e.record.call
	s.shares = slices.DeleteFunc(s.shares, func(sh *share) bool { return !sh.recorded && !sh.compaction })
	sh := s.share(shareKey{model: call.Model, bySubagent: call.BySubagent, recorded: true}, e.time)
	sh.messages++
	if u := call.Usage; u != nil {
		sh.cost[nanoAIU].record(u.NanoAiu)
		sh.cost[premium].record(micro(u.PremiumRequests))
	}
}

// addCompaction counts the call that wrote a summary, which a shutdown's totals by model leave out.
func (l *ledger) addCompaction(e *event) {
	if l.recorded { // the call has a record of its own
		return
	}
	var fields rawjson.Object
	fields.Reset(e.data.Get("compactionTokensUsed"))
	used := readUsage(fields)
	used.InputTokens = cmp.Or(used.InputTokens, extract.Tokens(fields.Get("input")))
	used.OutputTokens = cmp.Or(used.OutputTokens, extract.Tokens(fields.Get("output")))
	used.CacheReadTokens = cmp.Or(used.CacheReadTokens, extract.Tokens(fields.Get("cachedInput")))
	if !known(used) {
		return
	}
	model := cmp.Or(extract.Model(extract.Label(fields.Get("model"))), l.model)
	sh := l.stint(e).share(shareKey{model: model, bySubagent: e.bySubagent(), compaction: true}, e.time)
	sh.basis = chroniclev1.UsageBasis_USAGE_BASIS_CALL
	if sh.requests++; sh.requests > 1 {
		sh.basis = chroniclev1.UsageBasis_USAGE_BASIS_TURN
	}
	addUsage(&sh.usage, used)
	sh.cost[nanoAIU].record(used.NanoAiu)
}
