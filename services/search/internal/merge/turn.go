package merge

import (
	"maps"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
)

// ownFields are the fields whose zero value is a statement, so that another copy cannot fill them in.
var ownFields = map[protoreflect.Name]bool{
	"hash": true, "inherited": true, "chronicle_only": true, "usage": true, "model_calls": true,
}

// ownFieldsAndPlace are those of a turn that is known to have been outside any repository.
var ownFieldsAndPlace = func() map[protoreflect.Name]bool {
	fields := maps.Clone(ownFields)
	fields["repository"], fields["branch"] = true, true
	return fields
}()

// fill returns turn with the fields that it lacks taken from another version of it.
func fill(turn, other *chroniclev1.Turn, except map[protoreflect.Name]bool) *chroniclev1.Turn {
	if other == nil {
		return turn
	}
	filled := proto.CloneOf(turn)
	changed := fillMissing(filled, other, except)
	if takesUsage := turn.GetUsage() == nil && other.GetUsage() != nil; takesUsage || len(turn.GetModelCalls()) == 0 && len(other.GetModelCalls()) > 0 {
		filled.Usage, filled.ModelCalls, changed = other.GetUsage(), other.GetModelCalls(), true
	}
	if !changed {
		return turn
	}
	filled.Hash = 0
	return filled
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
