package merge

import (
	"strings"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
)

// ownFields are the fields whose zero value is a statement, so that another copy cannot fill them in.
var ownFields = map[protoreflect.Name]bool{
	"hash": true, "inherited": true, "chronicle_only": true, "usage": true, "model_calls": true,
}

// fill returns turn with the fields that it lacks taken from other, if that is the same turn.
func fill(turn, other *chroniclev1.Turn) *chroniclev1.Turn {
	if other == nil || !sameTurn(turn, other) {
		return turn
	}
	filled := proto.CloneOf(turn)
	changed := fillMissing(filled, other, ownFields)
	if takesUsage := turn.GetUsage() == nil && other.GetUsage() != nil; takesUsage || len(turn.GetModelCalls()) == 0 && len(other.GetModelCalls()) > 0 {
		filled.Usage, filled.ModelCalls, changed = other.GetUsage(), other.GetModelCalls(), true
	}
	if !changed {
		return turn
	}
	filled.Hash = 0
	return filled
}

// sameTurn tells another source's view of a turn from a turn that a rewind replaced. Sources cut
// prompts at different lengths; where one has no prompt, only the clock is left to go by.
func sameTurn(a, b *chroniclev1.Turn) bool {
	x, y := strings.TrimSuffix(a.GetPrompt(), "..."), strings.TrimSuffix(b.GetPrompt(), "...")
	if x == "" || y == "" {
		return a.GetTime().AsTime().Sub(b.GetTime().AsTime()).Abs().Milliseconds() <= slack
	}
	return strings.HasPrefix(x, y) || strings.HasPrefix(y, x)
}

// locate gives a turn whose source knew no repository the one that another copy knows.
func locate(turn *chroniclev1.Turn, session *chroniclev1.Session) *chroniclev1.Turn {
	if turn.GetRepository() != "" || turn.GetBranch() != "" || session.GetRepository() == "" && session.GetBranch() == "" {
		return turn
	}
	turn = proto.CloneOf(turn)
	turn.Hash, turn.Repository, turn.Branch = 0, session.GetRepository(), session.GetBranch()
	return turn
}

// fillMissing sets each field that into lacks and from has, and reports whether there was one.
func fillMissing(into, from proto.Message, except map[protoreflect.Name]bool) (changed bool) {
	target := into.ProtoReflect()
	from.ProtoReflect().Range(func(field protoreflect.FieldDescriptor, value protoreflect.Value) bool {
		if !target.Has(field) && !except[field.Name()] {
			target.Set(field, value)
			changed = true
		}
		return true
	})
	return changed
}
