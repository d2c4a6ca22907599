package copilotcli

import (
	"cmp"

	"google.golang.org/protobuf/proto"

	"github.com/chronicle/chronicle/client/sources"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/logparse/extract"
)

// billing is the Builder's sink. It keeps the turns until the ledger knows what they used.
type billing struct {
	ledger ledger
	// waiting are the turns that the Builder has finished, and sent counts those that went before them.
	waiting []*chroniclev1.Turn
	sent    int
	// records is keyed by the index of a turn that has not been sent.
	records map[int]*records
	// sessionID is fixed when the first turn is sent.
	sessionID string
}

func (b *billing) Turn(_ string, t *chroniclev1.Turn) error {
	b.waiting = append(b.waiting, t)
	return nil
}

func (*billing) Session(*chroniclev1.Session, chroniclev1.Fidelity) error { return nil }

func (*billing) Damaged(int, string) {}

// send passes on the waiting turns with their usage. The ledger must have been closed.
func (b *billing) send(sink sources.Sink, sessionID func() string) error {
	for len(b.waiting) > 0 {
		if b.sent == 0 {
			b.sessionID = sessionID()
		}
		t := b.waiting[0]
		b.waiting[0], b.waiting = nil, b.waiting[1:]
		if r := b.records[b.sent]; r != nil {
			r.settleInheritance(t)
			delete(b.records, b.sent)
		}
		b.ledger.bill(t, b.sent)
		for _, call := range t.ModelCalls {
			call.Time = cmp.Or(call.Time, proto.CloneOf(t.Time))
		}
		b.sent++
		if err := sink.Turn(b.sessionID, t); err != nil {
			return err
		}
	}
	return nil
}

// records is what a turn's usage records say of whose turn it is.
type records struct {
	// borrowed are the calls that another session made.
	borrowed []*chroniclev1.ModelCall
	// own is true once the main agent has a record of this session.
	own bool
}

func (c *conversation) addRecord(e *event) {
	t, call := c.Turn(), e.record.call
	call.Time = extract.Timestamp(e.time)
	if call.BySubagent {
		t.ModelCalls = addCall(t.ModelCalls, call)
		return
	}
	if !call.Compaction {
		t.ToolDefinitionTokens = cmp.Or(e.record.toolTokens, t.ToolDefinitionTokens)
	}
	r := cmp.Or(c.billing.records[e.turn], &records{})
	c.billing.records[e.turn] = r
	if from := e.record.session; len(from) > 0 && c.Session.Id != "" && string(from) != c.Session.Id {
		r.borrowed = addCall(r.borrowed, call)
		return
	}
	r.own = r.own || string(e.record.session) == c.Session.Id && !call.Compaction
	t.ModelCalls = addCall(t.ModelCalls, call)
}

// settleInheritance lets the records overrule the clock. A turn that a fork went on with keeps only the
// fork's own calls, as the parent is billed for the others.
func (r *records) settleInheritance(t *chroniclev1.Turn) {
	t.Inherited = !r.own && (t.Inherited || len(r.borrowed) > 0)
	if t.Inherited {
		for _, call := range t.ModelCalls {
			r.borrowed = addCall(r.borrowed, call)
		}
		t.ModelCalls = r.borrowed
	}
}
