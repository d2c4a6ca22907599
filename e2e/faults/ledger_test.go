// Package faults breaks things under load, and then holds the store to a ledger of what was acknowledged.
package faults

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/chronicle/chronicle/e2e/cluster"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
)

var long = flag.Bool("long", false, "run the suite in full, which kills the engines and so needs `make faults`")

func TestMain(m *testing.M) { os.Exit(cluster.Main(m)) }

// times returns how often to do something in the short form, or in the long.
func times(short, full int) int {
	if *long {
		return full
	}
	return short
}

// An entry is what a person asked of one session, and how much of that was acknowledged.
type entry struct {
	sent, acknowledged int
	deleting, deleted  bool
}

// A person keeps writing, deleting and searching. Everyone uses the same session ids, so that a
// write or a read that crosses to another owner cannot go unseen.
type person struct {
	name    string
	conn    grpc.ClientConnInterface
	random  *rand.Rand
	began   time.Time
	entries []*entry
	// progress counts the acknowledged writes.
	progress atomic.Int32
}

func (p *person) prompt(session, turn int) string {
	return fmt.Sprintf("ledger %s s%dt%d", p.name, session, turn)
}

func (p *person) step(t *testing.T, ctx context.Context) {
	if len(p.entries) < 3 || p.random.IntN(8) == 0 {
		p.entries = append(p.entries, &entry{})
	}
	session := len(p.entries) - 1 - p.random.IntN(min(len(p.entries), 5))
	e, id, ingest := p.entries[session], fmt.Sprint("s", session, "."), chroniclev1.NewIngestServiceClient(p.conn)
	switch roll := p.random.IntN(20); {
	case roll == 0:
		e.deleting = true
		_, err := ingest.DeleteSession(ctx, &chroniclev1.DeleteSessionRequest{Id: id, AllowMissing: true})
		e.deleted = e.deleted || err == nil
	case roll < 4:
		found, _ := chroniclev1.NewSearchServiceClient(p.conn).Search(ctx, &chroniclev1.SearchRequest{Query: "ledger"})
		for _, hit := range found.GetHits() {
			assert.Contains(t, hit.GetSession().GetTitle(), p.name)
		}
	case roll < 6:
		standup, _ := chroniclev1.NewInsightsServiceClient(p.conn).GetStandup(ctx, &chroniclev1.GetStandupRequest{})
		for _, item := range standup.GetItems() {
			assert.Contains(t, item.GetSummary(), p.name)
		}
	default:
		e.sent++
		upload := &chroniclev1.Upload{Copy: &chroniclev1.Copy{
			Source: "test", Machine: "test", Fidelity: chroniclev1.Fidelity_FIDELITY_LOG, Session: &chroniclev1.Session{Id: id, Agent: "vscode"},
		}}
		for turn := range e.sent {
			upload.Turns = append(upload.Turns, &chroniclev1.Turn{Prompt: p.prompt(session, turn), Time: timestamppb.New(p.began.Add(time.Duration(turn) * time.Second))})
		}
		reply, err := ingest.UploadSessions(ctx, &chroniclev1.UploadSessionsRequest{Uploads: []*chroniclev1.Upload{upload}})
		if err != nil {
			assert.Contains(t, []codes.Code{codes.Unavailable, codes.DeadlineExceeded}, status.Code(err), "%v", err)
		} else if reply.GetResults()[0].GetOutcome() == chroniclev1.UploadOutcome_UPLOAD_OUTCOME_STORED {
			assert.False(t, e.deleted, "a deleted session was stored")
			e.acknowledged = e.sent
			p.progress.Add(1)
		}
	}
}

// audit returns every way in which the store differs from the ledger.
func (p *person) audit(ctx context.Context) (faults []string) {
	search, stored := chroniclev1.NewSearchServiceClient(p.conn), 0
	for session, e := range p.entries {
		fault := func(format string, args ...any) {
			faults = append(faults, fmt.Sprintf("%s, session %d (%+v): ", p.name, session, *e)+fmt.Sprintf(format, args...))
		}
		shown, err := search.GetSession(ctx, &chroniclev1.GetSessionRequest{Id: fmt.Sprint("s", session, ".")})
		turns := len(shown.GetTurns())
		switch stored += turns; {
		case err != nil && status.Code(err) != codes.NotFound:
			fault("%v", err)
		case e.deleted && turns > 0:
			fault("it is back")
		case turns < e.acknowledged && (!e.deleting || turns > 0) || turns > e.sent:
			fault("it has %d turns", turns)
		}
		for i, turn := range shown.GetTurns() {
			if turn.GetPrompt() != p.prompt(session, i) {
				fault("turn %d is %q", i, turn.GetPrompt())
			}
		}
		found, err := search.Search(ctx, &chroniclev1.SearchRequest{Query: fmt.Sprintf("s%dt%d", session, max(0, turns-1))})
		if err != nil || len(found.GetHits()) != min(turns, 1) {
			fault("its last turn is found %d times (%v)", len(found.GetHits()), err)
		}
	}
	if stats, err := search.GetStats(ctx, &chroniclev1.GetStatsRequest{}); int(stats.GetTurnCount()) != stored {
		faults = append(faults, fmt.Sprintf("%s has %d turns, and reports count %d (%v)", p.name, stored, stats.GetTurnCount(), err))
	}
	return faults
}

// underLoad runs each fault while people work, waits until they all make progress again, and audits at the end.
func underLoad(t *testing.T, c *cluster.Cluster, faults map[string]func()) {
	var people []*person
	var stop atomic.Bool
	var working sync.WaitGroup
	defer working.Wait()
	defer stop.Store(true)
	for i, name := range []string{"alice", "bobby", "carol"} {
		p := &person{name: name, conn: c.REST(c.Token(name)), random: rand.New(rand.NewPCG(uint64(i), 0)), began: time.Now().Add(-time.Hour)}
		people = append(people, p)
		working.Go(func() {
			for !stop.Load() {
				p.step(t, t.Context())
				time.Sleep(2 * time.Millisecond)
			}
		})
	}
	recovers := func(from string) {
		for _, p := range people {
			before := p.progress.Load()
			require.Eventually(t, func() bool { return p.progress.Load() > before+3 }, 2*time.Minute, 20*time.Millisecond, "no recovery from %s", from)
		}
	}
	recovers("starting")
	for range times(1, 2) {
		for name, fault := range faults {
			fault()
			recovers(name)
		}
	}
	stop.Store(true)
	working.Wait()
	for _, p := range people {
		// A write that was cut short is finished by a sweep.
		require.EventuallyWithT(t, func(c *assert.CollectT) { assert.Empty(c, p.audit(t.Context())) }, 2*time.Minute, time.Second)
		t.Logf("%s: %d writes to %d sessions were acknowledged, and the store has them all", p.name, p.progress.Load(), len(p.entries))
	}
}
