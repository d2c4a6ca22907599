package demo

import "time"

func (w *week) infra() {
	s := w.start(2*day+2*time.Hour, infra, "fix/staging-redis", sonnet, "Resize the staging Redis").
		ask("staging redis keeps running out of memory, sort it out").search("redis", "node_type", "maxmemory").read("staging/redis.tf", "staging/variables.tf")
	for range 7 {
		s.edit("staging/redis.tf").fail("terraform plan", "Error: Error acquiring the state lock\nLock Info:\n  Operation: OperationTypeApply")
	}
	s.abort().ask("Stop, the nightly job holds the state lock. Try again now.").run("terraform plan", "Plan: 0 to add, 1 to change, 0 to destroy.").
		commit("Give the staging Redis 6 GB").push().reply("The plan changes only the node type.")

	w.start(8*time.Hour, infra, "main", sonnet, "Alert on webhook backlog").
		ask("Add an alert to monitoring/webhooks.tf for a delivery queue above 1,000 for ten minutes. `terraform validate` must pass.").
		read("monitoring/webhooks.tf").edit("monitoring/webhooks.tf").run("terraform validate", "Success! The configuration is valid.").
		commit("Alert when the webhook queue backs up").push().reply("The alert pages the payments rota.")
}
