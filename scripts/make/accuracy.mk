.PHONY: accuracy

accuracy: ## check every accuracy target on the whole grid of models, and print the figures; RUN picks tests
	$(NATIVE) go test ./engine/accuracy -count 1 -timeout 1h -run '$(RUN)' -v -whole
