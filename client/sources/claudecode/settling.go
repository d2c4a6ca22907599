package claudecode

import (
	"github.com/chronicle/chronicle/client/sources"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
)

// mostHeldBytes is enough for the turns of a log of some hundred megabytes.
const mostHeldBytes = 8 << 20

// A settling is a sink that holds turns back, because a log says only at its end what they cost. Finding that
// first would mean reading every log twice. Past mostHeldBytes it lets the oldest go, which are then estimated.
type settling struct {
	sources.Sink
	// statements is filled as the log is read.
	statements *[]statement

	held []*chroniclev1.Turn
	size int
	sent []payer
}

func (s *settling) Turn(id string, turn *chroniclev1.Turn) error {
	s.held, s.size = append(s.held, turn), s.size+weigh(turn)
	for s.size > mostHeldBytes {
		oldest := s.held[0]
		s.held[0], s.held, s.size = nil, s.held[1:], s.size-weigh(oldest)
		for _, call := range oldest.ModelCalls {
			s.sent = append(s.sent, payerOf(call))
		}
		if err := s.Sink.Turn(id, oldest); err != nil {
			return err
		}
	}
	return nil
}

func (s *settling) Session(session *chroniclev1.Session, fidelity chroniclev1.Fidelity) error {
	if len(*s.statements) > 0 {
		payers := s.sent
		for _, turn := range s.held {
			for _, call := range turn.ModelCalls {
				p := payerOf(call)
				p.call, p.turn = call, turn
				payers = append(payers, p)
			}
		}
		settle(*s.statements, payers)
	}
	for i, turn := range s.held {
		s.held[i] = nil
		if err := s.Sink.Turn(session.GetId(), turn); err != nil {
			return err
		}
	}
	return s.Sink.Session(session, fidelity)
}

// weigh returns about how much memory a turn takes.
func weigh(turn *chroniclev1.Turn) int {
	const perItem = 500
	size := perItem * (1 + len(turn.Messages) + len(turn.ToolCalls) + len(turn.ModelCalls))
	for _, message := range turn.Messages {
		size += len(message.Text)
	}
	for _, call := range turn.ToolCalls {
		size += len(call.Command) + len(call.GetEvidence().GetOutput())
	}
	return size
}
