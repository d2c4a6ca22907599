package laptop

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/stretchr/testify/require"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"pgregory.net/rapid"

	"github.com/chronicle/chronicle/client/sources"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/host"
	"github.com/chronicle/chronicle/internal/platform/config"
)

// The sessions of a world. Each can be excluded in its own way.
const (
	named   = "named"   // its log names a repository
	cloned  = "cloned"  // only the clone that it ran in does, until that is removed
	touched = "touched" // it edits a file in a private folder
)

var sessionIDs = []string{named, cloned, touched}

// A turnSet has a bit for each turn of one session, and is also what those turns cost. The bits are two
// apart, so that a turn which is counted twice shows as a bit of no turn.
type turnSet int64

const mostTurns = 16

// A holding is what one store has of one session.
type holding struct{ paid, shown turnSet }

// A hub is an account: real services on a store of their own.
type hub struct {
	name     string
	services *host.Embedded
	// deleted has the sessions that were deleted in this account, and refused those that were withdrawn from it.
	deleted, refused map[string]bool
}

// A line reaches a hub. With a fuse, the answer to that many calls from now is lost, and then every call.
type line struct {
	grpc.ClientConnInterface
	user string
	fuse int
}

func (l *line) Invoke(ctx context.Context, method string, request, reply any, options ...grpc.CallOption) error {
	cut := status.Error(codes.Unavailable, "the line was cut")
	if l.fuse < 0 {
		return cut
	}
	err := l.ClientConnInterface.Invoke(ctx, method, request, reply, options...)
	if policy, ok := reply.(*chroniclev1.GetPolicyResponse); ok {
		policy.User = l.user
	}
	if l.fuse == 1 {
		l.fuse = -1
		return cut
	}
	l.fuse = max(l.fuse-1, 0)
	return err
}

// A machine is a laptop, and what its owner has done on it.
type machine struct {
	home     string
	services *host.Embedded
	// logs has each log's turns, and cutOff those that it has lost since it last grew.
	logs   map[string][]int
	cutOff map[string]turnSet
	// sawClone is true once the cloned session was read while its clone was there.
	sawClone            bool
	excluded, withdrawn map[string]bool
	agreed              map[*hub]bool
}

type world struct {
	*rapid.T
	dir      string
	hubs     []*hub
	machines []*machine
	// written counts each session's turns, and rewound has those that their owner took back.
	written map[string]int
	rewound map[string]turnSet
}

func newWorld(t *rapid.T, dir string) *world {
	w := &world{T: t, dir: dir, written: map[string]int{}, rewound: map[string]turnSet{}}
	w.write("deal/.git/HEAD", "ref: refs/heads/main")
	w.write("deal/.git/config", "[remote \"origin\"]\nurl = git@github.com:acme/secret-deal.git")
	open := func(name string) *host.Embedded {
		services, err := host.Open(t.Context(), settingsIn(filepath.Join(dir, name)), slog.New(slog.DiscardHandler), time.Now)
		require.NoError(t, err)
		t.Cleanup(func() { require.NoError(t, services.Close()) })
		return services
	}
	for _, name := range []string{"work", "home"} {
		w.hubs = append(w.hubs, &hub{name: name, services: open(name), deleted: map[string]bool{}, refused: map[string]bool{}})
	}
	for i := range rapid.IntRange(2, 3).Draw(t, "laptops") {
		name := fmt.Sprint("laptop", i)
		w.machines = append(w.machines, &machine{
			home: name, services: open(name), logs: map[string][]int{}, cutOff: map[string]turnSet{},
			excluded: map[string]bool{}, withdrawn: map[string]bool{}, agreed: map[*hub]bool{},
		})
	}
	return w
}

func settingsIn(home string) config.Config {
	settings := config.Default()
	settings.Home, settings.Server = filepath.Join(home, "chronicle"), "https://chronicle.example.com"
	return settings
}

func (w *world) write(name, content string) {
	path := filepath.Join(w.dir, name)
	require.NoError(w, os.MkdirAll(filepath.Dir(path), 0o700))
	require.NoError(w, os.WriteFile(path, []byte(content), 0o600))
}

func bitOf(turn int) turnSet { return 1 << (2 * turn) }

func setOf(turns []int) (set turnSet) {
	for _, turn := range turns {
		set |= bitOf(turn)
	}
	return set
}

func (m *machine) logPath(id string) string {
	return filepath.Join(m.home, ".copilot/session-state", id, "events.jsonl")
}

// writeLog puts a machine's log of a session on its disk. Every other turn is stamped by a clock that is ahead.
func (w *world) writeLog(m *machine, id string) {
	var log strings.Builder
	event := func(turn, second int, kind, data string) {
		at := time.Date(2026, 3, 2, 9+turn%2, turn, second, 0, time.UTC)
		fmt.Fprintf(&log, `{"type":%q,"data":%s,"timestamp":%q}`+"\n", kind, data, at.Format(time.RFC3339))
	}
	context := map[string]string{
		named: `{"cwd":"/src/shop","repository":"acme/shop"}`, cloned: fmt.Sprintf(`{"cwd":%q}`, filepath.Join(w.dir, "deal")), touched: fmt.Sprintf(`{"cwd":%q}`, w.dir),
	}
	event(m.logs[id][0], 0, "session.start", fmt.Sprintf(`{"sessionId":%q,"context":%s}`, id, context[id]))
	for _, turn := range m.logs[id] {
		event(turn, 1, "user.message", fmt.Sprintf(`{"content":"%d."}`, turn))
		event(turn, 2, "tool.execution_start", `{"toolCallId":"c","toolName":"edit","arguments":{"path":"personal/will.md"}}`)
		event(turn, 3, "session.usage_record", fmt.Sprintf(`{"usage":{"model":"m","inputTokens":%d}}`, bitOf(turn)))
	}
	w.write(m.logPath(id), log.String())
}

// laptop returns a machine as a command would open it, with a token for an account.
func (w *world) laptop(m *machine, h *hub, fuse int) *Laptop {
	home := filepath.Join(w.dir, m.home)
	settings := settingsIn(home)
	settings.Token = config.Secret(h.name)
	for id, rule := range map[string]string{named: "acme/shop", cloned: "acme/secret-*"} {
		if m.excluded[id] {
			settings.Exclude = append(settings.Exclude, rule)
		}
	}
	if m.excluded[touched] {
		settings.ExcludeFolders = []string{filepath.Join(w.dir, "personal")}
	}
	l, err := Attach(m.services, Options{
		Settings: settings, Machine: sources.Machine{OS: "linux", Home: home, Getenv: func(string) string { return "" }},
		Remote: &line{ClientConnInterface: h.services.Conn(), user: h.name, fuse: fuse}, Now: time.Now, Warn: w.Logf,
	})
	require.NoError(w, err)
	return l
}

// holds reads a session from a store, and checks that no turn is there twice or hidden for no reason.
func (w *world) holds(store *host.Embedded, id string) (h holding) {
	got, err := chroniclev1.NewSearchServiceClient(store.Conn()).GetSession(w.Context(), &chroniclev1.GetSessionRequest{Id: id})
	if status.Code(err) == codes.NotFound {
		return h
	}
	require.NoError(w, err)
	for _, turn := range got.GetTurns() {
		var n int
		_, err := fmt.Sscanf(turn.GetPrompt(), "%d.", &n)
		require.NoError(w, err)
		require.Zero(w, h.shown&bitOf(n), "turn %d of %s is there twice", n, id)
		h.shown |= bitOf(n)
	}
	h.paid = turnSet(got.GetSession().GetUsage().GetInputTokens())
	require.Zero(w, h.shown&^h.paid, "%s shows turns without their cost", id)
	require.Zero(w, h.paid&^h.shown&^w.rewound[id], "%s counts tokens twice, or hides a turn that was not rewound", id)
	return h
}
