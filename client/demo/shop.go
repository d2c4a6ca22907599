package demo

import (
	"fmt"
	"strings"
	"time"
)

func (w *week) shopFeatures() {
	const rounding = "Round refunds half-even in the ledger"
	w.start(27*time.Hour, shop, "fix/refund-rounding", sonnet, "Refunds are a cent short").
		ask("Issue #471 says that partial refunds come out a cent short. Find out why, but don't change anything yet.").
		readIssue(471, "Partial refunds are one cent short").search("Refund", "Round").read("ledger/refund.go", "ledger/round.go").
		reply("`roundCents` in ledger/round.go truncates, so each refunded line loses up to a cent. The payment provider rounds half-even, which is why the totals drift apart.")
	w.start(21*time.Hour, shop, "fix/refund-rounding", sonnet, "Fix refund rounding").
		ask("Make roundCents in ledger/round.go round half-even, to fix issue #471. `go test ./ledger` must pass.").
		read("ledger/round.go").edit("ledger/round.go", "ledger/round_test.go").
		fail("go test ./ledger", "--- FAIL: TestRoundCents/negative\n    round_test.go:41: got -13, want -12\nFAIL").
		edit("ledger/round.go").run("go test ./ledger", "ok  \tacme/shop/ledger\t0.21s").commit(rounding).
		reply("Refunds now round half-even, negative amounts included.").
		ask("Add the three orders from the issue to ledger/round_test.go as regression cases, and make sure they pass.").
		edit("ledger/round_test.go").run("go test ./ledger", "ok  \tacme/shop/ledger\t0.22s").commit("Test the refunds from the bug report").
		openPull(482, rounding).reply("Opened PR #482.").
		stepAway(2*time.Hour).ask("merge it").merge(482, rounding).reply("PR #482 is merged.")

	w.start(2*day+5*time.Hour, shop, "feat/gift-cards", sonnet, "Gift card storage").
		ask("add gift cards").search("Voucher", "Discount", "Payment", "Balance").
		read("checkout/total.go", "checkout/payment.go", "promo/voucher.go", "store/schema.sql").
		edit("promo/voucher.go", "promo/kinds.go", "checkout/total.go", "checkout/payment.go", "store/schema.sql", "store/queries.sql.go", "api/promo.go").
		reply("I added gift cards as a new kind of voucher.").
		ask("No, that's wrong. A gift card is a payment method with a balance, not a discount. Undo the voucher changes.").
		run("git checkout -- promo api", "").edit("checkout/gift.go", "checkout/payment.go", "store/queries.sql.go").
		reply("Gift cards are now a payment method.").
		ask("Don't edit the generated files in store, change queries.sql and run sqlc generate").
		edit("store/queries.sql").run("sqlc generate", "").testWithDatabase().commit("Store gift cards and their balances").
		reply("The queries are regenerated, and the store's tests pass.")
	w.start(3*time.Hour, shop, "feat/gift-cards", sonnet, "Add gift card balances to checkout").
		ask("Let checkout/gift.go split a payment between a gift card balance and a credit card. `go test ./checkout` must pass.").
		read("checkout/gift.go", "checkout/payment.go", "checkout/total.go").
		edit("checkout/gift.go", "checkout/payment.go", "checkout/total.go", "checkout/gift_test.go", "checkout/gift.go").
		fail("go test ./checkout", "--- FAIL: TestSplitPayment/balance_exceeds_total\n    gift_test.go:88: card charged -450, want 0\nFAIL").
		reply("Split payments are in. One case still fails: a balance above the total charges the card a negative amount.")

	w.start(4*day+6*time.Hour, shop, "fix/webhook-retries", sonnet, "Webhook retry storm").
		ask("the webhooks are broken again, fix them").search("webhook", "retry", "backoff", "Deliver").
		read("webhook/handler.go", "webhook/deliver.go", "webhook/queue.go").edit("webhook/handler.go").
		reply("I made the handler ignore duplicate events.").
		ask("No, I meant the outgoing ones. Here is the worker's log:\n"+workerLog(620)).
		read("webhook/deliver.go").edit("webhook/retry.go", "store/queries.sql.go").
		reply("The worker ignored Retry-After on a 429 and tried again at once. `parseRetryAfter` now reads both of its forms.").
		ask("no, never edit the generated files in store, change queries.sql and run sqlc generate").
		edit("store/queries.sql").run("sqlc generate", "").testWithDatabase().commit("Honour Retry-After when delivering webhooks").
		openPull(476, "Honour Retry-After when delivering webhooks").reply("Opened PR #476.").
		stepAway(50*time.Minute).ask("merge it").merge(476, "Honour Retry-After when delivering webhooks").reply("Merged.")

	w.start(6*time.Hour, shop, "main", sonnet, "How stock is reserved during checkout").
		ask("How does inventory/reserve.go stop two orders from taking the last item?").read("inventory/reserve.go", "store/queries.sql").
		reply("It takes a row lock with SELECT ... FOR UPDATE inside the order's transaction, so the second order waits and then sees no stock.").
		ask("And what releases a reservation if the payment times out?").search("ReleaseExpired").read("inventory/sweep.go").
		reply("A sweeper runs every minute and releases reservations older than 15 minutes.")
}

// testWithDatabase finds out, as every session does anew, that the store's tests need Postgres.
func (s *session) testWithDatabase() *session {
	return s.fail("go test ./store", "store_test.go:19: dial tcp 127.0.0.1:5432: connect: connection refused\nFAIL").
		run("docker compose up -d postgres", "Container shop-postgres-1  Started").run("go test ./store", "ok  \tacme/shop/store\t1.84s")
}

// shopMigration is one long session that is never compacted, with breaks in it.
func (w *week) shopMigration() {
	const title = "Move logging from logrus to slog"
	s := w.start(3*day+9*time.Hour, shop, "chore/slog", opus, title)
	for i, name := range strings.Fields("api auth cart catalog checkout inventory ledger mail orders promo search shipping tax webhook") {
		s.ask(fmt.Sprintf("Move %s/ from logrus to slog, starting with %[1]s/service.go. Its tests must pass.", name)).
			read(name+"/service.go", name+"/handler.go", name+"/service_test.go").edit(name+"/service.go", name+"/handler.go")
		if i%5 == 4 {
			s.run("go test -v ./...", strings.Repeat("=== RUN   TestService/case\n--- PASS: TestService/case (0.00s)\n", 450))
		} else {
			s.run("go test ./"+name, "ok  \tacme/shop/"+name+"\t0.31s")
		}
		s.reply("Moved " + name + " to slog, with the same field names.")
		if i == 6 || i == 10 {
			s.stepAway(70 * time.Minute)
		}
	}
	s.ask("commit it and open a PR").commit(title).openPull(479, title).reply("Opened PR #479.").
		ask("merge it").merge(479, title).reply("Merged.")
}

// shopChores is the same small job every day, on the most expensive model.
func (w *week) shopChores() {
	for i, verdict := range []string{
		"One unchecked error, in ledger/export.go. The changelog is up to date.",
		"No missing error handling. The changelog lacks the webhook fix.",
		"Two errors are logged and then returned again. The changelog is up to date.",
		"No missing error handling, and the changelog is up to date.",
	} {
		w.start(time.Duration(5-i)*day+2*time.Hour, shop, "main", opus, fmt.Sprintf("Check release 2.%d", 14+i)).
			ask(fmt.Sprintf("Review the changes since the last tag for missing error handling, check that the changelog covers them, and draft release notes for 2.%d", 14+i)).
			run("git diff $(git describe --tags --abbrev=0)", strings.Repeat("+\tif err != nil {\n", 800)).read("CHANGELOG.md").reply(verdict)
	}
}

func workerLog(lines int) string {
	var text strings.Builder
	for i := range lines {
		fmt.Fprintf(&text, "level=error msg=\"delivery failed\" endpoint=%d attempt=%d status=429 Too Many Requests\n", 3100+i%7, i+1)
	}
	return text.String()
}
