"""Checks the kernel's side of Jupyter's protocol, as NotebookTest asks."""

import os

import jupyter_kernel_test

ORDERS = f"STREAM read_pulsar(serviceUrl => '{os.environ['PULSAR_URL']}', topic => 'orders')"
PATIENCE = 90
jupyter_kernel_test.TIMEOUT = PATIENCE


class KernelTest(jupyter_kernel_test.KernelTests):
    kernel_name = "inlet"
    language_name = "sql"
    file_extension = ".sql"
    completion_samples = [
        {"text": "SELECT '😀' FROM STREAM read_pu", "matches": {"read_pulsar("}},
        {"text": "%ch", "matches": {"%chart line", "%chart bar"}},
    ]
    complete_code_samples = ["SELECT 1;", "%chart bar\nSELECT 1;"]
    incomplete_code_samples = ["SELECT 1", "SELECT ';"]
    code_inspect_sample = "read_pulsar"
    code_generate_error = "SELECT nothing"
    code_display_data = [{"code": "SHOW DATABASES", "mime": "text/html"}]

    def outputs(self, code):
        seen = []
        reply = self.kc.execute_interactive(code, timeout=PATIENCE, output_hook=seen.append)
        self.assertEqual(reply["content"]["status"], "ok", reply["content"])
        return [message["content"] for message in seen]

    def test_a_failed_cell_stops_those_behind_it(self):
        self.flush_channels()
        for code in ["SELECT nothing", "CREATE DATABASE never", "SHOW DATABASES"]:
            self.kc.execute(code)

        replies = [self.get_non_kernel_info_reply(timeout=PATIENCE)["content"] for _ in range(3)]
        self.assertEqual([reply["status"] for reply in replies], ["error", "aborted", "aborted"])
        self.assertNotIn("execution_count", replies[1])
        self.assertNotIn("never", str(self.outputs("SHOW DATABASES")))

    def test_an_interrupt_ends_the_query_and_keeps_the_kernel(self):
        self.flush_channels()
        self.outputs("CREATE TEMPORARY VIEW kept AS SELECT 4711 AS n")
        self.kc.execute(f"%limit none\nSELECT __key FROM {ORDERS}")
        while True:
            message = self.kc.get_iopub_msg(timeout=PATIENCE)
            if message["msg_type"] == "update_display_data" and "c-" in message["content"]["data"]["text/html"]:
                break
        self.assertIn("rows/s", message["content"]["data"]["text/html"])

        self.km.interrupt_kernel()

        self.assertEqual(self.get_non_kernel_info_reply(timeout=PATIENCE)["content"]["ename"], "CANCELLED")
        self.assertIn("4711", str(self.outputs("SELECT * FROM kept")))

    def test_a_large_result_is_cut_with_a_notice(self):
        self.flush_channels()
        rows = "read_generic('datagen', schema => 'n INT', options => map('number-of-rows', 100000000))"

        self.assertIn("Stopped at the first 1,000 rows", str(self.outputs(f"SELECT * FROM {rows}")))
