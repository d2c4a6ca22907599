package merge

import (
	"cmp"
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/known/timestamppb"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/session/refs"
	"github.com/chronicle/chronicle/internal/session/usage"
)

// listed is the most files, references, models or checkpoints that a session lists, which keeps
// its head small. Its turns have them all.
const listed = 1000

// computedFields are the fields of a session that no copy is trusted for.
var computedFields = map[protoreflect.Name]bool{
	"owner": true, "turn_count": true, "files": true, "refs": true, "usage": true, "models": true,
	"checkpoints": true, "resume_command": true, "resume_hint": true,
}

func describe(copies []*chroniclev1.Copy, slots []*Slot) *chroniclev1.Session {
	session := &chroniclev1.Session{}
	var known refs.Set
	for _, c := range copies {
		fillMissing(session, c.GetSession(), computedFields)
		known.Add(c.GetSession().GetRefs()...)
	}
	session.Refs = known.List()
	for _, slot := range slots {
		log := slot.lead().from.GetSession()
		session.StartTime, session.EndTime = earlier(session.GetStartTime(), log.GetStartTime()), later(session.GetEndTime(), log.GetEndTime())
	}
	return session
}

// totals is what a session's turns add up to.
type totals struct {
	turns        int32
	start, end   *timestamppb.Timestamp
	titles       titles
	usage        *chroniclev1.Usage
	files        []*chroniclev1.File
	fileByPath   map[string]*chroniclev1.File
	refs         refs.Set
	models       []string
	repositories []string
	checkpoints  []*chroniclev1.Checkpoint
}

func (t *totals) add(turn *chroniclev1.Turn) {
	t.turns++
	t.start = earlier(t.start, turn.GetTime())
	t.end = later(t.end, later(turn.GetTime(), turn.GetEndTime()))
	t.titles.add(turn)
	if !turn.GetInherited() {
		t.usage = usage.Add(t.usage, turn.GetUsage())
	}
	for _, file := range turn.GetFiles() {
		t.addFile(file)
	}
	t.refs.Add(turn.GetRefs()...)
	for _, call := range turn.GetModelCalls() {
		t.models = appendNew(t.models, call.GetModel())
	}
	t.repositories = appendNew(t.repositories, turn.GetRepository())
	for _, c := range turn.GetCheckpoints() {
		t.checkpoints = append(t.checkpoints, &chroniclev1.Checkpoint{Number: c.GetNumber(), Time: c.GetTime(), Title: c.GetTitle()})
	}
}

func (t *totals) addFile(file *chroniclev1.File) {
	if known := t.fileByPath[file.GetPath()]; known != nil {
		known.Edited = known.GetEdited() || file.GetEdited()
		return
	}
	if t.fileByPath == nil {
		t.fileByPath = map[string]*chroniclev1.File{}
	}
	file = &chroniclev1.File{Path: file.GetPath(), Edited: file.GetEdited()}
	t.fileByPath[file.GetPath()] = file
	t.files = append(t.files, file)
}

// Session returns the merged session, and every repository that it worked in.
func (m *Merge) Session() (*chroniclev1.Session, []string) {
	t := &m.totals
	if t.turns == 0 {
		return &chroniclev1.Session{}, nil
	}
	session := proto.CloneOf(m.described)
	t.refs.Add(session.GetRefs()...)
	for _, ref := range t.refs.List() {
		if ref.GetHost() == "" && strings.EqualFold(ref.GetRepository(), session.GetRepository()) {
			ref.Host = session.GetRepositoryHost()
		}
	}
	if len(t.files) > listed {
		t.files = slices.DeleteFunc(t.files, func(f *chroniclev1.File) bool { return !f.GetEdited() })
	}
	session.StartTime, session.EndTime = cmp.Or(session.GetStartTime(), t.start), later(session.GetEndTime(), t.end)
	session.TurnCount, session.Usage, session.Models = t.turns, t.usage, t.models
	session.Files, session.Refs, session.Checkpoints = first(t.files), first(t.refs.List()), first(t.checkpoints)
	session.Title = t.titles.choose(session)
	return session, appendNew(t.repositories, session.GetRepository())
}

func first[T any](items []T) []T { return items[:min(len(items), listed)] }

func appendNew(list []string, item string) []string {
	if item == "" || len(list) >= listed || slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}

func earlier(a, b *timestamppb.Timestamp) *timestamppb.Timestamp {
	if a == nil || b != nil && b.AsTime().Before(a.AsTime()) {
		return b
	}
	return a
}

func later(a, b *timestamppb.Timestamp) *timestamppb.Timestamp {
	if a == nil || b != nil && b.AsTime().After(a.AsTime()) {
		return b
	}
	return a
}
