package copilotcli

import (
	"cmp"
	"math"
	"strings"

	"github.com/chronicle/chronicle/client/sources/internal/turns"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/logparse/extract"
	"github.com/chronicle/chronicle/internal/session/limits"
)

func (c *conversation) addCompaction(t *chroniclev1.Turn, e *event) {
	if e.data.Get("success").IsFalse() || e.bySubagent() {
		return
	}
	tokens := func(key string) int64 { return extract.OrZero(extract.Tokens(e.data.Get(key))) }
	if string(e.kind) == "session.truncation" {
		t.Compactions = turns.Append(t.Compactions, &chroniclev1.Compaction{
			Time:         extract.Timestamp(e.time),
			Trigger:      "truncation",
			TokensBefore: tokens("preTruncationTokensInMessages"),
			TokensAfter:  tokens("postTruncationTokensInMessages"),
		})
		return
	}
	t.Compactions = turns.Append(t.Compactions, &chroniclev1.Compaction{
		Time:         extract.Timestamp(e.time),
		Trigger:      extract.Label(e.data.Get("trigger")),
		TokensBefore: tokens("preCompactionTokens"),
		TokensAfter:  tokens("postCompactionTokens"),
	})

	c.checkpoints++
	if number, _ := e.data.Get("checkpointNumber").Number(); 1 <= number && number < math.MaxInt16 {
		c.checkpoints = int32(number)
	}
	// The title comes last, so more is read than is kept.
	text, _ := extract.Text(e.data.Get("summaryContent").Body(), 10*limits.Checkpoint)
	checkpoint := parseSummary(text)
	if checkpoint == nil {
		checkpoint = c.folder.readCheckpoint(c.checkpoints)
	}
	delete(c.folder.checkpoints, c.checkpoints)
	if checkpoint != nil {
		checkpoint.Number, checkpoint.Time = c.checkpoints, extract.Timestamp(e.time)
		t.Checkpoints = turns.Append(t.Checkpoints, checkpoint)
	}
}

// sectionBreak stands in for a section's tag until the white space around it has been trimmed.
const sectionBreak = "\x00"

// A summary is not well-formed XML, and its text may hold other tags. Only these are markup.
var sectionTags = strings.NewReplacer(
	"<overview>", sectionBreak+"Overview:", "</overview>", sectionBreak,
	"<history>", sectionBreak+"History:", "</history>", sectionBreak,
	"<work_done>", sectionBreak+"Work done:", "</work_done>", sectionBreak,
	"<technical_details>", sectionBreak+"Technical details:", "</technical_details>", sectionBreak,
	"<important_files>", sectionBreak+"Important files:", "</important_files>", sectionBreak,
	"<next_steps>", sectionBreak+"Next steps:", "</next_steps>", sectionBreak,
	"<checkpoint_title>", sectionBreak+"Title:", "</checkpoint_title>", sectionBreak,
	sectionBreak, "",
)

// parseSummary turns a summary's tags into headings. It returns nil for one that says nothing.
func parseSummary(text string) *chroniclev1.Checkpoint {
	var title string
	var sections []string
	for section := range strings.SplitSeq(sectionTags.Replace(text), sectionBreak) {
		heading, body, _ := strings.Cut(section, ":")
		switch body = strings.TrimSpace(body); heading {
		case "Title":
			title = strings.Clone(limits.CutWithLookAhead(body, limits.Line))
		case "Overview", "History", "Work done", "Technical details", "Important files", "Next steps":
			if body != "" {
				sections = append(sections, heading+"\n"+body)
			}
		default:
			if section = strings.TrimSpace(section); section != "" {
				sections = append(sections, section)
			}
		}
	}
	summary := extract.Cut(strings.Join(sections, "\n\n"), limits.Checkpoint)
	if cmp.Or(title, summary) == "" {
		return nil
	}
	return &chroniclev1.Checkpoint{Title: title, Summary: summary}
}
