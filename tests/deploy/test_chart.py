"""What the Helm chart renders. test_chart_processes.py runs it."""

import pytest

from scripts.mesh.__main__ import SERVICES
from tests.deploy.chart import SECRETS, Release, helm
from tests.deploy.support import unknown_settings

WORKERS = {"parser", "scorer", "rewriter", "interviewer"}
CONTROLLER = {"namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": "ingress"}}}
EVERYTHING = {
    "secrets": {**SECRETS, "openaiApiKey": "four"},
    "model": {"name": "some-model"},
    "otlpEndpoint": "http://collector.monitoring:4317",
    "tls": {"secretName": "certificate", "mutual": True},
    "ingress": {"host": "jobs.example"},
    "networkPolicy": {"pageClients": [CONTROLLER]},
    "settings": {"TAILORBIRD_TENANT_PLANS": {"acme": "paid"}, "TAILORBIRD_MODEL_CALLS": 1_000_000},
}


@pytest.fixture(scope="module")
def release():
    return Release(**EVERYTHING)


def selected(release, selector):
    labels = selector.items()
    return {n for n, pod in release.pods().items() if labels <= pod["metadata"]["labels"].items()}


def allowed(release, name, direction):
    """The (peer, port) pairs of a pod's policy. A peer is a pod, "elsewhere" or "anywhere"."""
    policy = release.all("NetworkPolicy")[name]["spec"]
    assert selected(release, policy["podSelector"]["matchLabels"]) == {name}
    assert policy["policyTypes"] == ["Ingress", "Egress"]

    def pods_of(peer):
        is_ours = "podSelector" in peer
        return selected(release, peer["podSelector"]["matchLabels"]) if is_ours else {"elsewhere"}

    return {
        (pod, port["port"])
        for rule in policy.get(direction, [])
        for pod in set().union(*map(pods_of, rule.get("to") or rule.get("from", [])))
        or ["anywhere"]
        for port in rule["ports"]
    }


@pytest.mark.parametrize("values", [{"existingSecret": "mine"}, EVERYTHING])
def test_it_lints(values):
    done = helm("lint", "--strict", **values)

    assert (done.returncode, done.stderr) == (0, ""), done.stdout


@pytest.mark.parametrize(
    ("values", "named"),
    [
        *[({"secrets": {**SECRETS, key: ""}}, f"secrets.{key}") for key in SECRETS],
        ({"secrets": SECRETS, "tls": {"mutual": True}}, "tls.secretName"),
        ({"secrets": SECRETS, "ingress": {"host": "jobs.example"}}, "pageClients"),
        ({"secrets": SECRETS, "tls": {"secret": "misspelt"}}, "secret"),
        ({"secrets": SECRETS, "settings": {"OPENAI_API_KEY": "in the open"}}, "OPENAI_API_KEY"),
    ],
)
def test_values_that_would_be_unsafe_or_ignored_are_refused(values, named):
    done = helm("template", **values)

    assert done.returncode != 0
    assert named in done.stderr


def test_each_service_has_its_own_pods_a_budget_and_for_grpc_no_cluster_address(release):
    for name in SERVICES:
        service = release.all("Service")[name]["spec"]
        budget = release.all("PodDisruptionBudget")[name]["spec"]

        assert selected(release, service["selector"]) == {name}
        assert selected(release, budget["selector"]["matchLabels"]) == {name}
        assert release.container(name)["args"][-1] == f"0.0.0.0:{service['ports'][0]['port']}"
        assert service.get("clusterIP") == (None if name == "gateway" else "None")
        assert "type" not in service


def test_no_pod_is_root_or_can_write_outside_tmp(release):
    for name, pod in release.pods().items():
        container = release.container(name)
        writable = [m["mountPath"] for m in container["volumeMounts"] if not m.get("readOnly")]

        assert pod["spec"]["securityContext"]["runAsNonRoot"]
        assert container["securityContext"]["readOnlyRootFilesystem"]
        assert writable == ["/tmp"]


def test_settings_exist_and_keep_their_form(release):
    for name in SERVICES:
        environment = release.as_started(name).environment

        assert not unknown_settings(environment)
        assert environment["TAILORBIRD_TENANT_PLANS"] == '{"acme":"paid"}'
        assert environment["TAILORBIRD_MODEL_CALLS"] == "1000000"
    assert release.as_started("gateway").environment["TAILORBIRD_PAGE_HOSTS"] == "jobs.example"


def test_a_secret_is_only_in_secrets_and_the_pods_that_use_it(release):
    def holders(secret):
        return {n for n in release.pods() if secret in release.as_started(n).environment.values()}

    assert holders(SECRETS["databaseUrl"]) == {"orchestrator", "migrate"}
    assert holders("three") == holders(SECRETS["redisUrl"]) == {"orchestrator", *WORKERS}
    assert holders("four") == WORKERS
    for secret in (":one@", ":two@", "three", "four"):
        assert secret not in str(release.resources)


def test_what_the_migration_needs_is_made_before_it(release):
    def weight(kind, name):
        annotations = release.all(kind)[name.removeprefix("tailorbird-")]["metadata"]["annotations"]
        assert annotations["helm.sh/hook"] == "pre-install,pre-upgrade"
        return int(annotations["helm.sh/hook-weight"])

    [variable] = release.container("migrate")["env"]
    secret = variable["valueFrom"]["secretKeyRef"]["name"]

    assert weight("Secret", secret) < weight("Job", "migrate")
    assert weight("NetworkPolicy", "migrate") < weight("Job", "migrate")


def test_an_existing_secret_is_the_only_one():
    release = Release(existingSecret="mine")
    variables = [one for name in release.pods() for one in release.container(name)["env"]]
    references = [one.get("valueFrom", {}).get("secretKeyRef") for one in variables]

    assert not release.all("Secret")
    assert {reference["name"] for reference in references if reference} == {"mine"}


def test_network_policies_allow_what_is_needed_and_no_more(release):
    dns, postgres, redis, model, collector = (("anywhere", n) for n in (53, 6432, 6379, 443, 4317))
    orchestrator, workers = ("orchestrator", 50051), {(name, 50051) for name in WORKERS}
    expected = {
        "gateway": ({("elsewhere", 8321)}, {dns, collector, orchestrator}),
        "orchestrator": ({("gateway", 50051)}, {dns, collector, postgres, redis, *workers}),
        "migrate": (set(), {dns, postgres}),
        **dict.fromkeys(WORKERS, ({orchestrator}, {dns, collector, redis, model})),
    }

    for name, rules in expected.items():
        assert (allowed(release, name, "ingress"), allowed(release, name, "egress")) == rules


def test_by_default_nobody_reaches_the_page_and_no_worker_reaches_the_web():
    release = Release(secrets=SECRETS)

    assert not allowed(release, "gateway", "ingress")
    assert {port for _, port in allowed(release, "parser", "egress")} == {53, 6379}


def test_only_postings_or_webhooks_open_the_web_and_only_to_the_orchestrator():
    for is_on, webhooks in ((False, False), (True, False), (False, True)):
        release = Release(secrets=SECRETS, fetchPostings=is_on, reachWebhooks=webhooks)
        opened = {
            name
            for name, policy in release.all("NetworkPolicy").items()
            for rule in policy["spec"]["egress"]
            if {"port": 443} in rule["ports"]
        }
        [container] = release.all("Deployment")["orchestrator"]["spec"]["template"]["spec"][
            "containers"
        ]

        assert opened == ({"orchestrator"} if is_on or webhooks else set())
        assert {"name": "TAILORBIRD_FETCH_POSTINGS", "value": str(is_on).lower()} in container[
            "env"
        ]


def test_an_upgrade_leaves_the_number_of_rewriters_to_the_autoscaler(release):
    fixed = Release(secrets=SECRETS, autoscaler={"enabled": False})
    target = release.all("HorizontalPodAutoscaler")["rewriter"]["spec"]["scaleTargetRef"]

    assert target["name"] == "tailorbird-rewriter"
    assert "replicas" not in release.all("Deployment")["rewriter"]["spec"]
    assert fixed.all("Deployment")["rewriter"]["spec"]["replicas"] == 2
    assert not fixed.all("HorizontalPodAutoscaler")
