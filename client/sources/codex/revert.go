package codex

import (
	"context"
	"io"
	"strconv"
	"strings"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/chronicle/chronicle/client/sources"
	"github.com/chronicle/chronicle/client/sources/logfile"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/logparse/extract"
	"github.com/chronicle/chronicle/internal/logparse/rawjson"
)

// Reverting a thread leaves its rollout as it is, and starts another with the same thread id and only the
// new turns. That one's history_base says how much of the earlier rollout is still part of the thread.

// A historyBase is a position in another rollout.
type historyBase struct {
	rollout string
	offset  int64
}

func readHistoryBase(base rawjson.Value) historyBase {
	offset, _ := strconv.ParseInt(string(base.Get("end_byte_offset")), 10, 64)
	return historyBase{rollout: extract.Label(base.Get("thread_id")), offset: offset}
}

// A boundary is what the earlier rollout says at a history base.
type boundary struct {
	// total is the running count of tokens there, and next the time of the first record after it, if there is one.
	total [counters]int64
	next  time.Time
}

// boundaryOf reads the rollout that another goes on from. It reports false if there is none, or it is gone.
func boundaryOf(path string) (b boundary, ok bool) {
	base := lineageOf(path).base
	if base.rollout == "" {
		return b, false
	}
	file, err := logfile.Open(findRollout(path, base.rollout))
	if err != nil {
		return b, false
	}
	defer file.Close()
	var r record
	_ = file.Records(context.Background(), logfile.Format{Decode: r.decode, Apply: func(at logfile.Span) error {
		if at.Offset >= base.offset {
			b.next = extract.Time(r.timestamp)
			return io.EOF
		}
		if total := readCounters(r.payload.Get("info").Get("total_token_usage")); total[input] != nil {
			for i, n := range total {
				b.total[i] = extract.OrZero(n)
			}
		}
		return nil
	}})
	return b, true
}

// Origin implements sources.Tracer.
func (Source) Origin(log sources.Log) sources.Origin {
	root := rootOf(log.Path)
	origin := sources.Origin{Path: strings.TrimSuffix(root, compressed)} // it is still the same log
	for _, path := range subagentsOf(root) {
		origin.Subagents = append(origin.Subagents, threadInName(path))
	}
	thread, rollout := idsInName(root)
	if thread == rollout {
		return origin
	}
	from := timeInID(thread) // with no base, the revert was to before the first turn
	if lineageOf(root).base.rollout != "" {
		b, _ := boundaryOf(root)
		from = b.next
	}
	if until := timeInID(rollout); !from.IsZero() && from.Before(until) {
		origin.Rewind = &chroniclev1.Rewind{StartTime: timestamppb.New(from), EndTime: timestamppb.New(until)}
	}
	return origin
}
