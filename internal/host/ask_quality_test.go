package host

import (
	"log/slog"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/types/known/timestamppb"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/platform/config"
	"github.com/chronicle/chronicle/internal/testing/modeltest"
)

// askedAt is a Wednesday.
var askedAt = time.Date(2026, 6, 17, 15, 0, 0, 0, time.UTC)

func records(t testing.TB, name string) (lines [][]string) {
	text, err := os.ReadFile("testdata/ask/" + name)
	require.NoError(t, err)
	for line := range strings.Lines(string(text)) {
		if !strings.HasPrefix(line, "#") {
			lines = append(lines, strings.Split(strings.TrimSpace(line), "|"))
		}
	}
	return lines
}

func labelledSessions(t testing.TB) (uploads []*chroniclev1.Upload) {
	var repository string
	for _, fields := range records(t, "sessions.txt") {
		if len(fields) == 1 {
			repository = strings.Trim(fields[0], "[]")
			continue
		}
		days, err := strconv.Atoi(fields[1])
		require.NoError(t, err)
		var turns []*chroniclev1.Turn
		for said := range slices.Chunk(fields[3:], 2) {
			turns = append(turns, &chroniclev1.Turn{Prompt: said[0], Response: said[1]})
		}
		turns[0].ToolCalls = []*chroniclev1.ToolCall{edit(fields[2])}
		uploads = append(uploads, upload(fields[0], repository, days, turns...))
	}
	return uploads
}

func upload(id, repository string, daysAgo int, turns ...*chroniclev1.Turn) *chroniclev1.Upload {
	at := askedAt.AddDate(0, 0, -daysAgo).Add(-time.Hour)
	session := &chroniclev1.Session{Id: id, Agent: "copilot-cli", Repository: repository, Branch: "main", StartTime: timestamppb.New(at)}
	for i, turn := range turns {
		turn.Time, turn.Repository, turn.Branch = timestamppb.New(at.Add(time.Duration(i)*time.Minute)), repository, "main"
		session.EndTime = turn.GetTime()
	}
	return &chroniclev1.Upload{Copy: &chroniclev1.Copy{Source: "log", Machine: "laptop", Fidelity: chroniclev1.Fidelity_FIDELITY_LOG, Session: session}, Turns: turns}
}

func edit(path string) *chroniclev1.ToolCall {
	return &chroniclev1.ToolCall{
		Name: "edit", Kind: chroniclev1.ToolKind_TOOL_KIND_EDIT, Outcome: chroniclev1.ToolOutcome_TOOL_OUTCOME_SUCCEEDED,
		Evidence: &chroniclev1.Evidence{Paths: []string{path}},
	}
}

// A desk is the services of one laptop.
type desk struct {
	chroniclev1.AskServiceClient
	chroniclev1.RetrievalServiceClient
	chroniclev1.SearchServiceClient
	t testing.TB
}

// newDesk has no model unless change gives it one.
func newDesk(t testing.TB, change func(*config.Config), uploads ...*chroniclev1.Upload) desk {
	settings := config.Default()
	settings.Home, settings.Embedding.Enabled = t.TempDir(), false
	if change != nil {
		change(&settings)
	}
	services, err := Open(t.Context(), settings, slog.New(slog.DiscardHandler), func() time.Time { return askedAt })
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, services.Close()) })
	conn := services.Conn()
	stored, err := chroniclev1.NewIngestServiceClient(conn).UploadSessions(t.Context(), &chroniclev1.UploadSessionsRequest{Uploads: uploads})
	require.NoError(t, err)
	for _, result := range stored.GetResults() {
		require.Equal(t, chroniclev1.UploadOutcome_UPLOAD_OUTCOME_STORED, result.GetOutcome(), result.GetReason())
	}
	return desk{chroniclev1.NewAskServiceClient(conn), chroniclev1.NewRetrievalServiceClient(conn), chroniclev1.NewSearchServiceClient(conn), t}
}

func withModel(t testing.TB, uploads ...*chroniclev1.Upload) desk {
	d := newDesk(t, func(c *config.Config) { c.Embedding = modeltest.Settings(t) }, uploads...)
	for {
		done, err := d.EmbedTurns(t.Context(), &chroniclev1.EmbedTurnsRequest{})
		if modeltest.Require(t, err); done.GetBacklog() == 0 {
			return d
		}
	}
}

func (d desk) ask(question string) *chroniclev1.AskResponse {
	d.t.Helper()
	answer, err := d.Ask(d.t.Context(), &chroniclev1.AskRequest{Question: question})
	require.NoError(d.t, err, question)
	return answer
}

func (d desk) search(request *chroniclev1.SearchRequest) (ids []string) {
	found, err := d.Search(d.t.Context(), request)
	require.NoError(d.t, err)
	for _, hit := range found.GetHits() {
		ids = append(ids, hit.GetSession().GetId())
	}
	return ids
}

func cited(answer *chroniclev1.AskResponse) (ids []string) {
	for _, source := range answer.GetSources() {
		ids = append(ids, source.GetSession().GetId())
	}
	return ids
}

// A mark counts the right answers to one kind of question.
type mark struct{ asked, hybrid, topFive, keywords int }

// TestAskQuality is the quality benchmark. With -v it prints the figures in docs/ask.md.
func TestAskQuality(t *testing.T) {
	hybrid, keywords := withModel(t, labelledSessions(t)...), newDesk(t, nil, labelledSessions(t)...)
	for half, name := range []string{"tuning", "held-out"} {
		t.Run(name, func(t *testing.T) {
			marks, seen := map[string]*mark{"paraphrase": {}, "exact": {}, "period": {}, "none": {}}, map[string]int{}
			for _, fields := range records(t, "questions.txt") {
				kind, answers, question := fields[0], strings.Fields(fields[1]), fields[2]
				if seen[kind]++; seen[kind]%2 == half {
					continue
				}
				right := func(ids []string, top int) int {
					if len(answers)+len(ids) == 0 || slices.ContainsFunc(ids[:min(top, len(ids))], func(id string) bool { return slices.Contains(answers, id) }) {
						return 1
					}
					return 0
				}
				m, got := marks[kind], cited(hybrid.ask(question))
				m.asked, m.hybrid, m.topFive = m.asked+1, m.hybrid+right(got, 1), m.topFive+right(got, 5)
				m.keywords += right(cited(keywords.ask(question)), 1)
				if right(got, 1) == 0 && name == "tuning" {
					t.Logf("missed %q: want %v, got %v", question, answers, got)
				}
			}
			for _, kind := range []string{"paraphrase", "exact", "period", "none"} {
				m := marks[kind]
				t.Logf("%-10s of %2d: hybrid %2d, in its first five %2d, keywords alone %2d", kind, m.asked, m.hybrid, m.topFive, m.keywords)
			}
			assert.GreaterOrEqual(t, 100*(marks["paraphrase"].hybrid-marks["paraphrase"].keywords), 15*marks["paraphrase"].asked)
			assert.GreaterOrEqual(t, marks["exact"].hybrid, marks["exact"].keywords)
			assert.GreaterOrEqual(t, 100*marks["none"].hybrid, 85*marks["none"].asked)
		})
	}
}

func TestParaphrasesShareNoContentWord(t *testing.T) {
	d, word := newDesk(t, nil, labelledSessions(t)...), regexp.MustCompile(`\pL{2,}`)
	function := strings.Fields("about against an and any at be being did do for from have in like of on out the their to under up was were what when with worked")
	for _, fields := range records(t, "questions.txt") {
		for _, w := range word.FindAllString(strings.ToLower(fields[2]), -1) {
			if fields[0] != "paraphrase" || slices.Contains(function, w) {
				continue
			}
			for _, id := range d.search(&chroniclev1.SearchRequest{Query: w, Limit: 100}) {
				assert.NotContains(t, strings.Fields(fields[1]), id, "%q in %q", w, fields[2])
			}
		}
	}
}
