// Makes each queue call once and prints what came back. NodeClientTest checks the lines.
const Client = require('@alicloud/mns');

const queue = 'tour';
const connect = (keys) => new Client('sandbox', { endpoint: process.argv[2], ...keys });
const failure = (call) => call.then(() => 'no error', (error) => error.name);
const bodies = (reply) => reply.body.map((message) => message.MessageBody).join();

async function tour() {
  const mns = connect({ accessKeyId: 'sandbox-id', accessKeySecret: 'sandbox-secret' });
  console.log('created', String((await mns.createQueue(queue, { VisibilityTimeout: 60 })).code));
  await mns.sendMessage(queue, { MessageBody: 'one' });
  await mns.batchSendMessage(queue, [{ MessageBody: 'two' }, { MessageBody: 'three' }]);
  console.log('peeked', (await mns.peekMessage(queue)).body.MessageBody);
  console.log('peeked', bodies(await mns.batchPeekMessage(queue, 16)));

  const first = (await mns.receiveMessage(queue, 1)).body;
  console.log('received', first.MessageBody, first.DequeueCount);
  const renewed = (await mns.changeMessageVisibility(queue, first.ReceiptHandle, 30)).body;
  console.log('old handle', await failure(mns.deleteMessage(queue, first.ReceiptHandle)));
  console.log('deleted', String((await mns.deleteMessage(queue, renewed.ReceiptHandle)).code));

  const rest = await mns.batchReceiveMessage(queue, 16, 1);
  console.log('received', bodies(rest));
  const handles = rest.body.map((message) => message.ReceiptHandle);
  const partial = await mns.batchDeleteMessage(queue, [...handles, 'nonsense']);
  const errors = partial.body.map((error) => `${error.ErrorCode} ${error.ReceiptHandle}`);
  console.log(`batch delete ${partial.code} ${errors}`);
  const left = (await mns.getQueueAttributes(queue)).body;
  console.log('left', left.ActiveMessages, left.InactiveMessages);
  console.log('empty', await failure(mns.receiveMessage(queue, 1)));

  const stranger = connect({ accessKeyId: 'sandbox-id', accessKeySecret: 'wrong' });
  console.log('wrong secret', await failure(stranger.getQueueAttributes(queue)));
  const temporary = connect({
    accessKeyId: 'STS.sandbox-id',
    accessKeySecret: 'sandbox-sts-secret',
    securityToken: 'sandbox-token',
  });
  console.log('temporary key', (await temporary.getQueueAttributes(queue)).body.QueueName);

  await mns.deleteQueue(queue);
  console.log('dropped', await failure(mns.getQueueAttributes(queue)));
}

tour();
